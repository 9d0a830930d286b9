"""What recordings and the network share: worlds, NPCs and events as bytes, and snapshots anew."""
