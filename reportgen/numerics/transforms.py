"""Changes of value that work on one block of rows at a time."""

from collections.abc import Callable
from functools import partial

import numpy as np

from reportgen.arrays import Floats, Mask
from reportgen.numerics.block import Block, DenseBlock
from reportgen.numerics.matrix import BlockMatrix, Part
from reportgen.numerics.moments import EPSILON
from reportgen.numerics.sparse import SparseBlock, as_block

_MOST_CELLS_MADE_DENSE = 4_000_000
_SHORTEST_RUN = 8


def log1p(block: Block) -> Block:
    return block.elementwise(np.log1p)


def sqrt(block: Block) -> Block:
    return block.elementwise(np.sqrt)


def _logarithms(logarithm: np.ufunc, block: Block, offset: float) -> Floats:
    raised = block.dense() + offset if offset else block.dense()
    return np.asarray(logarithm(raised, out=raised if offset else None))


def log2(block: Block, offset: float) -> Block:
    if not (isinstance(block, SparseBlock) and block.shift is None and offset > 0):
        return DenseBlock(_logarithms(np.log2, block, offset))
    # All the zeros go to one value, so a shift can stand for them.
    floor = np.log2(offset)
    raised = block.elementwise(lambda values: np.log2(values + offset) - floor)
    width = block.shape[1]
    return raised.standardize(np.full(width, -floor), np.ones(width)) if floor else raised


def clr(block: Block, offset: float) -> Block:
    logs = _logarithms(np.log, block, offset)
    logs -= logs.mean(axis=1, keepdims=True)
    return DenseBlock(logs)


def flat_rows(block: Block) -> Mask:
    """Whether each row's values differ by rounding at most."""
    values = block.dense()
    low, high = values.min(axis=1), values.max(axis=1)
    return np.asarray(high - low <= 4 * EPSILON * np.maximum(-low, high))


def snv(block: Block) -> Block:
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


def savgol(block: Block, weights: Floats) -> Block:
    """Each end is read off the polynomial of the nearest whole window.

    Runs of columns between the ends are products with one band matrix, which BLAS does quickly.
    """
    values, window = block.dense(), len(weights)
    half, inner = window // 2, block.shape[1] - window + 1
    run = min(inner, max(_SHORTEST_RUN, half))
    band = np.zeros((run, run + window))
    band[:, :window] = weights[half]
    band = band.ravel()[:-run].reshape(run, -1).T
    result = np.empty_like(values)
    middle = result[:, half : half + inner]
    np.matmul(_runs(values, len(band), run), band, out=_runs(middle, run, run))
    if left := inner % run:
        np.matmul(values[:, inner - left :], band[: left - run, :left], out=middle[:, -left:])
    result[:, :half] = values[:, :window] @ weights[:half].T
    result[:, -half:] = values[:, -window:] @ weights[half + 1 :].T
    if abs(weights[half].sum()) < 0.5:
        # The slope of a flat stretch is rounding, which a PCA would scale up to a variable.
        sizes = np.maximum(values.max(axis=1), -values.min(axis=1))
        noise = 8 * EPSILON * np.abs(weights).sum(axis=1).max() * sizes
        result *= np.abs(result) > noise[:, None]
    return DenseBlock(result)


def _runs(values: Floats, length: int, step: int) -> Floats:
    """A view of every whole run of `length` columns, `step` apart, one run after another."""
    shape = ((values.shape[1] - length) // step + 1, len(values), length)
    return np.lib.stride_tricks.as_strided(
        values, shape, (step * values.strides[1], *values.strides)
    )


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


def _rows(load: Callable[[], Block], span: slice) -> Block:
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


def _differences(load: Callable[[], Block], load_before: Callable[[], Block], row: int) -> Block:
    block, previous = load(), load_before().rows(slice(row, row + 1)).dense()
    if not isinstance(block, SparseBlock):
        values = block.dense()
        changes = np.empty_like(values)
        changes[:1] = values[:1] - previous
        np.subtract(values[1:], values[:-1], out=changes[1:])
        return DenseBlock(changes)
    from scipy.sparse import csr_array, vstack

    # Within the block its shift cancels; the row before may have had another.
    first = csr_array(block.rows(slice(1)).dense() - previous)
    return as_block(vstack([first, block.stored[1:] - block.stored[:-1]], format="csr"))
