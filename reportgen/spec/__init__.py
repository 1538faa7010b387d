"""Turns YAML into a checked plan."""
