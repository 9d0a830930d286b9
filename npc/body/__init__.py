"""The skeleton, its clips, and generated people. Model space: x forward, y left, z up."""
