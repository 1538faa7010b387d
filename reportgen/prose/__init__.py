"""Markdown, TeX and expressions."""
