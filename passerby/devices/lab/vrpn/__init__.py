"""VRPN, as servers send it over TCP and as they log it."""
