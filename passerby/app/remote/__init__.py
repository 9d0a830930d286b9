"""A client's side of a shared world: its source of snapshots, and the other users' avatars."""
