"""The operator's console: its prompt, and the commands that a server runs for it."""
