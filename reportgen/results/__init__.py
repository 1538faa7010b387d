"""What steps give: numbers with their labels."""
