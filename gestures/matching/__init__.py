"""$P itself: point clouds, the distance between them, and the search for the nearest template."""
