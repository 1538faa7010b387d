"""Turns a document into files."""
