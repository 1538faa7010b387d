"""Finds and parses the table in delimited text, or in the cells of a sheet."""
