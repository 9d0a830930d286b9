"""Sources of input frames. The simulation cannot tell one from another."""
