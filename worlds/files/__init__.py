"""Reading files: text, TOML tables and their versions, and the keys of a world file."""
