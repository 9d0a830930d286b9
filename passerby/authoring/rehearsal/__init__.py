"""Rehearsals: short scripts of what a visitor does in a world, and what should come of it."""
