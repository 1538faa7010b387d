"""Choices that several steps make alike when they are not told."""

from reportgen.numerics.pca import Fit


def above_mean(fit: Fit) -> int:
    """How many kept eigenvalues exceed the mean of those that the table's shape allows."""
    rows, columns = fit.data.z.shape
    mean = fit.total_variance / min(rows - 1, columns)
    return int((fit.eigenvalues > mean * (1 + 1e-9)).sum())
