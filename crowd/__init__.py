"""Navmesh, routes, steering and goals. This package knows discs, not people."""

from crowd.crowd import Crowd
from crowd.errors import CrowdError, NoPath
from crowd.navmesh.mesh import NavMesh

__all__ = ["Crowd", "CrowdError", "NavMesh", "NoPath"]
