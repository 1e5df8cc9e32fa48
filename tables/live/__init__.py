"""A live table as plain data: the engine's table plus clocks. No database and no sockets."""
