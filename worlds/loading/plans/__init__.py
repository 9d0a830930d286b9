"""Flat ground from drawings and maps. Start reading at floor_plans.py."""
