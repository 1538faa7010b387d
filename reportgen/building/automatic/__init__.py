"""Writes the spec for data that come without one."""
