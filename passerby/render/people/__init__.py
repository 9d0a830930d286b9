"""Draws skinned people: NPCs and users' avatars, generated or imported.

`people_renderer` is the one path. `groups` gives it poses, and `mesh_sets` meshes.
"""
