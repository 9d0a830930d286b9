"""The ground that agents walk on: its triangles, walls and heights, and baking it from a scene."""
