"""Changes of value that work on one block of rows at a time."""

import numpy as np

from reportgen.numerics.block import Block
from reportgen.numerics.moments import ratio


def normalize(block: Block, total: float) -> Block:
    return block.scale_rows(total * ratio(np.ones(block.shape[0]), block.row_sums()))


def log1p(block: Block) -> Block:
    return block.elementwise(np.log1p)
