"""Changes of value that steps make, and their replay on new rows."""
