"""From what a world says of its people to their looks."""
