"""A user's end of a shared world: the connection, and a replica of the world."""
