"""What every other package builds on: errors, array types, rotations, names and the cache."""
