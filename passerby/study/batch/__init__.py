"""Runs every condition with many seeds, on local cores or a cluster."""
