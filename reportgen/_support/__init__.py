"""Small helpers that know nothing of analyses or reports."""
