"""Who is in an event: entering online or at the desk, the waitlist, and leaving."""
