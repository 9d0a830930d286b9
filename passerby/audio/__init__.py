"""Sound: generated and loaded clips, placed round the listener and mixed for two ears."""
