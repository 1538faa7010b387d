"""What a report can show: one declaration for each kind."""
