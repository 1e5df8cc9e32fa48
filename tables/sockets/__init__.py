"""Live tables in a web process: a socket joins a room, and the process's host keeps the rooms."""
