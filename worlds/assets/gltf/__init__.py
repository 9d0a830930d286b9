"""Reading glTF, GLB and VRM files."""
