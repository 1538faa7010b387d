"""Runs a plan and composes its document."""
