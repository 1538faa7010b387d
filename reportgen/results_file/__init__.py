"""Writes the results file, and compares two of them."""
