"""Parquet, Feather and other Arrow tables."""
