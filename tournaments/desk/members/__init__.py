"""The desk's pages about people, whatever the event."""
