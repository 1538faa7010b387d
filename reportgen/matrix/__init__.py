"""Matrices as blocks of rows, dense or sparse, and the passes over them."""
