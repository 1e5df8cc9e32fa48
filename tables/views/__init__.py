"""The pages around a table. The game itself goes over its socket."""
