"""What a loaded `World` is made of. Start reading at world.py."""
