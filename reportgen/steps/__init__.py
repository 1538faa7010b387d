"""What a spec can compute: one declaration for each kind."""
