"""The clips that Passerby comes with, each a function from a phase to a pose."""
