"""Changes of value that work on one block of rows at a time."""

from collections.abc import Callable
from functools import partial
from operator import methodcaller

import numpy as np

from reportgen._support.arrays import Floats, Mask
from reportgen.matrix.block import DenseBlock, RowBlock
from reportgen.matrix.block_matrix import BlockMatrix, Part
from reportgen.matrix.moments import EPSILON, quantiles
from reportgen.matrix.sparse import SparseBlock, as_block

_MOST_CELLS_MADE_DENSE = 4_000_000


def log2(block: RowBlock, offset: float) -> RowBlock:
    if not (isinstance(block, SparseBlock) and block.shift is None and offset > 0):
        return DenseBlock(np.log2(block.dense() + offset))
    # All the zeros go to one value, so a shift can stand for them.
    floor = np.log2(offset)
    raised = block.elementwise(lambda values: np.log2(values + offset) - floor)
    width = block.shape[1]
    return raised.standardize(np.full(width, -floor), np.ones(width)) if floor else raised


def clr(block: RowBlock, offset: float) -> RowBlock:
    logs = np.log(block.dense() + offset)
    logs -= logs.mean(axis=1, keepdims=True)
    return DenseBlock(logs)


def flat_rows(block: RowBlock) -> Mask:
    """Whether each row's values differ by rounding at most."""
    values = block.dense()
    low, high = values.min(axis=1), values.max(axis=1)
    return np.asarray(high - low <= 4 * EPSILON * np.maximum(-low, high))


def snv(block: RowBlock) -> RowBlock:
    values = block.dense()
    values = values - values.mean(axis=1, keepdims=True)
    values /= np.sqrt(DenseBlock(values).row_squares() / (block.shape[1] - 1))[:, None]
    return DenseBlock(values)


def savgol_weights(window: int, order: int, derivative: int) -> Floats:
    """Row i takes a window's values to their fitted polynomial's derivative at position i.

    Gram's polynomials are orthonormal over the window, so the fit needs no solving and loses no
    digits. `basis[k, s]` is the s-th derivative of the one of degree k.
    """
    positions, times = np.arange(window) - window // 2, np.arange(1, derivative + 1)[:, None]
    basis, step = np.zeros((order + 1, derivative + 1, window)), 0.0
    basis[0, 0] = window**-0.5
    for degree in range(1, order + 1):
        raised = positions * basis[degree - 1] - step * basis[degree - 2]
        raised[1:] += times * basis[degree - 1, :-1]
        step = degree / 2 * ((window**2 - degree**2) / (4 * degree**2 - 1)) ** 0.5
        basis[degree] = raised / step
    return basis[:, derivative].T @ basis[:, 0]


def savgol(block: RowBlock, weights: Floats) -> RowBlock:
    """Each end is read off the polynomial of the nearest whole window."""
    values, window, half = block.dense(), len(weights), len(weights) // 2
    middle = np.lib.stride_tricks.sliding_window_view(values, window, axis=1) @ weights[half]
    start, end = values[:, :window] @ weights[:half].T, values[:, -window:] @ weights[half + 1 :].T
    result = np.hstack([start, middle, end])
    if abs(weights[half].sum()) < 0.5:
        # The slope of a flat stretch is rounding, which a PCA would scale up to a variable.
        noise = 8 * EPSILON * np.abs(weights).sum(axis=1).max() * np.abs(values).max(axis=1)
        result *= np.abs(result) > noise[:, None]
    return DenseBlock(result)


def in_short_blocks(matrix: BlockMatrix) -> BlockMatrix:
    """The same matrix in blocks that are small even when dense, which a sparse one's are not."""
    step = max(1, _MOST_CELLS_MADE_DENSE // matrix.width)
    if all(part.height <= step for part in matrix.parts):
        return matrix
    parts = [
        Part(partial(_rows, part.load, slice(start, start + step)), min(step, part.height - start))
        for part in matrix.held().parts
        for start in range(0, part.height, step)
    ]
    return BlockMatrix(tuple(parts), matrix.width)


def zeros_as_gaps(matrix: BlockMatrix) -> BlockMatrix:
    return in_short_blocks(matrix).apply(methodcaller("elementwise", _gap_if_zero))


def _gap_if_zero(values: Floats) -> Floats:
    return np.where(values == 0, np.nan, values)


def clipped(block: RowBlock, low: float, high: float) -> RowBlock:
    """A sparse block stays so if the values that it does not store are within the limits."""
    if isinstance(block, SparseBlock) and (kept := block.clipped(low, high)):
        return kept
    return DenseBlock(np.clip(block.dense(), low, high))


def log_ratios(block: RowBlock, reference: Floats) -> Floats:
    """The median of each row's logarithms minus `reference`, over its values above zero."""
    medians = []
    for _, values in block.pieces():
        ratios = np.log(_gap_if_zero(values)) - reference
        medians.append(quantiles(ratios.T, np.array([0.5]))[0])
    return np.concatenate(medians)


def positive_logs(block: RowBlock) -> Floats:
    """For each column: how many values are above zero, and the sum of their logarithms."""
    ones, parts = np.ones(block.shape[0]), (_is_positive, _log_if_positive)
    return np.array([block.elementwise(part).transposed_times(ones) for part in parts])


def _is_positive(values: Floats) -> Floats:
    return (values > 0).astype(float)


def _log_if_positive(values: Floats) -> Floats:
    return np.log(np.where(values > 0, values, 1))


def _rows(load: Callable[[], RowBlock], span: slice) -> RowBlock:
    return load().rows(span)


def differences(matrix: BlockMatrix) -> BlockMatrix:
    """Each row but the first, minus the one before it."""
    parts = matrix.held().parts
    # The first row is paired with itself and dropped, so that every block is treated alike.
    before = [(parts[0].load, 0), *((part.load, part.height - 1) for part in parts[:-1])]
    paired = [
        Part(partial(_differences, part.load, *previous), part.height)
        for part, previous in zip(parts, before, strict=True)
    ]
    paired[0] = Part(partial(_rows, paired[0].load, slice(1, None)), paired[0].height - 1)
    return BlockMatrix(tuple(part for part in paired if part.height), matrix.width)


def _differences(
    load: Callable[[], RowBlock], load_before: Callable[[], RowBlock], row: int
) -> RowBlock:
    block, previous = load(), load_before().rows(slice(row, row + 1)).dense()
    if not isinstance(block, SparseBlock):
        return DenseBlock(np.diff(block.dense(), axis=0, prepend=previous))
    from scipy.sparse import csr_array, vstack

    # Within the block its shift cancels; the row before may have had another.
    first = csr_array(block.rows(slice(1)).dense() - previous)
    return as_block(vstack([first, block.stored[1:] - block.stored[:-1]], format="csr"))
