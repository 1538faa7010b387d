"""Recognises the rows of totals or means that spreadsheets have at the foot of a table."""

import re
from dataclasses import replace

import numpy as np

from reportgen._support.arrays import Mask
from reportgen._support.messages import listed
from reportgen.columns import Categories
from reportgen.readers.cells.columns import FrameColumns
from reportgen.readers.cells.frame import Frame
from reportgen.readers.log import ReadLog

_SUMMARY = re.compile(
    r"((grand|overall|column) )?(totals?|totale|totaux|sum|somme|summe|gesamt|all|mean|average|avg"
    r"|moyenne|mittelwert|media|median|min(imum)?|max(imum)?|sd|std|stdev)( g[ée]n[ée]ral)?[.:]?",
    re.IGNORECASE,
)
_MOST_ROWS = 6
_ROUNDING = 0.005


def without_totals(frame: Frame, log: ReadLog) -> Frame:
    """A row goes only if it is named as a summary and the arithmetic bears that out."""
    columns = FrameColumns(frame)
    labels = _summary_labels(columns)
    numeric = [at for at in range(len(frame.names)) if labels and columns.is_numeric(at)]
    if not numeric:
        return frame
    kept = np.arange(frame.height) < frame.height - len(labels)
    matrix = columns.matrix(numeric)
    with np.errstate(invalid="ignore"):  # Infinities are refused later, with their place.
        moments, summaries = matrix.rows(kept).moments(), matrix.rows(~kept).dense()
    agreeing = max(
        np.isclose(row, expected, rtol=_ROUNDING, atol=0).sum() / max(np.isfinite(row).sum(), 1)
        for row in summaries
        for expected in (moments.total, moments.mean)
    )
    if agreeing <= 0.5:
        return frame
    log.leave_out("left-out-totals", names=listed(labels))
    texts = {at: _shortened(column, kept) for at, column in frame.texts.items()}
    typed = {
        at: _shortened(column, kept) if isinstance(column, Categories) else column.rows(kept)
        for at, column in frame.typed.items()
    }
    return replace(frame, numbers=frame.numbers.rows(kept), texts=texts, typed=typed)


def _summary_labels(columns: FrameColumns) -> list[str]:
    frame = columns.frame
    for at in [*list(frame.texts)[:2], *([] if frame.index is None else [frame.index])]:
        texts, labels = columns.texts(at), []
        for code in texts.codes[2:][::-1][:_MOST_ROWS]:
            if code < 0 or not _SUMMARY.fullmatch(texts.levels[code]):
                break
            labels.append(texts.levels[code])
        if labels:
            return labels[::-1]
    return []


def _shortened(texts: Categories, kept: Mask) -> Categories:
    gone = set(texts.codes[~kept].tolist()) - set(texts.codes[kept].tolist())
    stays = np.array([code not in gone for code in range(len(texts.levels))], bool)
    codes = np.append(np.cumsum(stays) - 1, -1).astype(np.int32)[texts.codes[kept]]
    return Categories(codes, tuple(np.array(texts.levels, object)[stays]))
