"""A running world. Start reading at simulation.py."""
