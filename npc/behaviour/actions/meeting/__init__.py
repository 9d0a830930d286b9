"""Two people step in and their hands meet: for a greeting between NPCs, or to pass a thing."""
