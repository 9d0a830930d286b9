"""Routes across a navmesh: the search, its queue and budget, and following the result."""
