"""The mathematics, on arrays and blocks of rows."""
