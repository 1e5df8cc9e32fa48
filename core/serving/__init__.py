"""Pages under load: who waits for a thread, and the answers that a crowd shares."""
