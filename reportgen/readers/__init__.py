"""Turns files and Python objects into datasets."""
