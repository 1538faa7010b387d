"""Turns arrays into matplotlib artists."""
