"""`passerby check`, and what it prints for each kind of file. Start reading at command.py."""
