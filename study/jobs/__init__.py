"""One bounded queue of analysis, worked off by a process that serves no sockets."""
