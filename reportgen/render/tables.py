"""Fits a table to a page, where what is too wide would be cut off without a word."""

import math
import unicodedata

from reportgen.document import TEXT_WIDTH, Table

# In points, for the theme's table font, and a little generous.
_PADDING = 11.0
_WIDEST_COLUMN = TEXT_WIDTH / 2.4


def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF" or letter in "mwMW%@—":
        return 9.0
    return (
        2.6 if letter in " .,:;'ijl|" else 3.2 if letter in "-()[]frt" else 4.9 + letter.isupper()
    )


def _width(text: str) -> float:
    return sum(map(_letter_width, text))


def column_widths(table: Table) -> list[float]:
    """Headers may wrap between words, and very long cells anywhere."""
    widths = []
    for header, cells in zip(table.header, table.columns, strict=True):
        longest = sorted(cells, key=len)[-20:]
        heading = max(map(_width, header.split()), default=0) * 1.05
        widths.append(min(max([heading, *map(_width, longest)]), _WIDEST_COLUMN) + _PADDING)
    return widths


def column_blocks(table: Table) -> list[list[int]]:
    """The columns in as few and as even blocks as fit the page, each led by the labels."""
    labels, *widths = column_widths(table)

    def split(most: int) -> list[list[int]]:
        blocks, used = [[0]], labels
        for column, width in enumerate(widths, 1):
            if used + width > TEXT_WIDTH or len(blocks[-1]) > most:
                blocks.append([0])
                used = labels
            blocks[-1].append(column)
            used += width
        return blocks

    fewest = split(len(widths))
    even = split(math.ceil(len(widths) / len(fewest)))
    return even if len(even) == len(fewest) else fewest
