"""What the cells and columns of any table mean: numbers, gaps, labels and roles."""
