"""Single-cell matrices: 10x, AnnData and MuData."""
