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


def log1p(block: Block) -> Block:
    return block.elementwise(np.log1p)


def sqrt(block: Block) -> Block:
    return block.elementwise(np.sqrt)


def log2(block: Block, offset: float) -> Block:
    if not (isinstance(block, SparseBlock) and block.shift is None and offset > 0):
        return DenseBlock(np.log2(block.dense() + offset))
    # All the zeros go to one value, so a shift can stand for them.
    floor = np.log2(offset)
    raised = block.elementwise(lambda values: np.log2(values + offset) - floor)
    width = block.shape[1]
    return raised.standardize(np.full(width, -floor), np.ones(width)) if floor else raised


def clr(block: Block, offset: float) -> Block:
    logs = np.log(block.dense() + offset)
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
    """Row i takes a window's values to their fitted polynomial's derivative at position i."""
    from numpy.polynomial import legendre

    # Powers of the positions would lose digits in a wide window; Legendre's basis does not.
    positions = np.linspace(-1, 1, window)
    polynomials = np.linalg.pinv(legendre.legvander(positions, order))
    derived = legendre.legder(polynomials, derivative, scl=2 / (window - 1))
    return np.asarray(legendre.legval(positions, derived).T)


def savgol(block: Block, weights: Floats) -> Block:
    """Each end is read off the polynomial of the nearest whole window."""
    values, window = block.dense(), len(weights)
    half = window // 2
    windows = np.lib.stride_tricks.sliding_window_view(values, window, axis=1)
    pieces = [
        windows[:, 0] @ weights[:half].T,
        np.einsum("ijk,k->ij", windows, weights[half]),
        windows[:, -1] @ weights[half + 1 :].T,
    ]
    return DenseBlock(np.hstack(pieces))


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
    return BlockMatrix(tuple(paired), matrix.width).rows(np.arange(matrix.shape[0]) > 0)


def _differences(load: Callable[[], Block], load_before: Callable[[], Block], row: int) -> Block:
    block, previous = load(), load_before().rows(slice(row, row + 1)).dense()
    if not isinstance(block, SparseBlock):
        return DenseBlock(np.diff(block.dense(), axis=0, prepend=previous))
    from scipy.sparse import csr_array, vstack

    # Within the block its shift cancels; the row before may have had another.
    first = csr_array(block.rows(slice(1)).dense() - previous)
    return as_block(vstack([first, block.stored[1:] - block.stored[:-1]], format="csr"))
