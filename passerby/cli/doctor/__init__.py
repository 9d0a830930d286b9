"""`passerby doctor`, and what it tries. Start reading at command.py."""
