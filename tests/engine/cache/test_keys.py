"""Keys tell apart all that differs, and values come back as they went in."""

import os
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from reportgen.building.inputs import plan_for
from reportgen.document import Prose
from reportgen.engine.cache.codec import Encoder, Unstorable, decode
from reportgen.engine.cache.keys import digest
from reportgen.engine.cache.store import Store
from reportgen.engine.run import Run
from reportgen.errors import ReportError
from reportgen.kinds import Blocks
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.prose.values import typed
from reportgen.registry import block_kinds, step_kinds
from reportgen.spec.plan import holds

MODELS = [*step_kinds().values(), *block_kinds().values()]
TRIALS = [
    *(
        True,
        False,
        1,
        2,
        99,
        -1,
        0.25,
        0.75,
        "a",
        "b",
        Prose("a"),
        Prose("b"),
        ["a"],
        ["b"],
        [1],
        [2],
    ),
    *([1, 2], [2, 1], {"a": "b"}, {"a": "c"}, "https://a", "https://b", "a" * 64, "b" * 64),
    *("red", "blue", ",", ".", {"a": "b", "c": "d"}, {"a": "b", "c": "e"}),
]


def values_for(field):
    """Valid values of an option, each unlike the others."""
    declared = field.rebuild_annotation()
    choices = str(field.annotation).split("'")[1::2]
    adapter, found = TypeAdapter(declared), {}
    for trial in (*choices, *TRIALS):
        try:
            value = adapter.validate_python(trial)
        except (ValidationError, TypeError):
            continue
        found[repr(value)] = value
    return [
        *found.values(),
        *([] if field.is_required() or repr(field.default) in found else [None]),
    ]


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.__name__)
def test_every_option_is_in_the_key(model, folder):
    for name in "ab":
        Path(name).write_text(name)
    run = Run(plan_for({"data": "penguins.csv"}, None, None))
    item = run.plan.steps[0].item
    for name, field in model.model_fields.items():
        if holds(model, name, Blocks):
            with pytest.raises(Unstorable):
                digest(model.model_construct(**{name: Blocks()}))
            continue
        values = [v for v in values_for(field) if not isinstance(v, Path) or v.exists()]
        found = set()
        for value in values:
            other = Run(run.plan)
            other.declared[item] = model.model_construct(**{name: value})
            found.add(other.cache.key(1, "anything")())
        assert len(found) == len(values) > 1, name


def test_the_wiring_of_steps_is_in_the_key(folder):
    variants = [
        ["missing", {"transform": "sqrt"}, "pca"],
        [{"transform": "sqrt"}, "missing", "pca"],
        ["missing", {"transform": {"method": "sqrt", "name": "t"}}, "pca"],
        ["missing", {"transform": {"method": "sqrt", "name": "t"}}, {"pca": {"of": "t"}}],
    ]
    runs = [Run(plan_for({"data": "penguins.csv", "steps": s}, None, None)) for s in variants]
    assert len({run.cache.step_key(3) for run in runs}) == len(variants)


def test_look_alikes_have_different_digests():
    grid = np.arange(4.0).reshape(2, 2)
    values = [
        *(1, 1.0, True, "1", b"1", [1], (1,), {1}, {1: 1}, typed("1"), typed("01"), 0.0, -0.0),
        *(grid, grid.T, grid.ravel(), grid.view(np.int64), np.array(["1"], object)),
        *(partial(typed, 1), partial(typed, 2), partial(typed, text=1), partial(digest, 1)),
        *(["a", "b"], ["ab"], [b"a", b"b"], [b"ab", b""], ["list", [1]], None),
    ]
    assert len(set(map(digest, values))) == len(values)
    assert digest(grid) == digest(np.asfortranarray(grid))


def round_trip(value):
    return decode(memoryview(b"".join(Encoder().pieces(value))))


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary()


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.recursive(SCALARS, lambda v: st.lists(v) | st.tuples(v, v) | st.dictionaries(SCALARS, v)))
def test_plain_values_come_back(value):
    assert repr(round_trip(value)) == repr(value)


def test_arrays_come_back_with_their_layout():
    grid = np.arange(24.0).reshape(4, 6)
    for array in (grid, grid.T, grid[:, :-1], grid[1:, 2], grid[:0], grid > 3, np.array(2.5)):
        back = round_trip(array)
        np.testing.assert_array_equal(back, array, strict=True)
        assert back.strides == array.strides or not array.size
        assert back.flags.writeable


def test_neither_code_nor_a_dataset_can_be_stored():
    for value in (lambda: 0, os.getcwd, object(), BlockMatrix.of(np.eye(2))):
        with pytest.raises(Unstorable):
            Encoder().pieces(value)
    head = b'[["record", "os", "getcwd", {}], []]'
    with pytest.raises(TypeError):
        decode(memoryview(len(head).to_bytes(8) + head))


def test_the_store_is_bounded_and_keeps_what_is_used(tmp_path):
    store, names = Store(tmp_path, 400_000), [digest(number) for number in range(100)]
    for age, name in enumerate(names):
        store.put(name, [bytes(20_000)])
        os.utime(tmp_path / name, (age, age))
        assert store.get(names[0]) == bytes(20_000)
        assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 400_000
    assert store.get(names[1]) is None
    assert store.get(names[-1]) is not None


def test_a_bad_size_limit_is_named(monkeypatch):
    monkeypatch.setenv("REPORTGEN_CACHE_MB", "2GB")
    with pytest.raises(ReportError, match="REPORTGEN_CACHE_MB is '2GB'"):
        Store.from_environment()
