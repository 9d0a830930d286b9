"""The generated meshes of people, modelled as signed distance fields."""
