"""A model is plain data: it can be written out, and then serves new rows as the fit did."""

from dataclasses import fields, is_dataclass, replace

import numpy as np
import pandas
import pytest

from reportgen.building.inputs import run_for
from reportgen.engine.cache.codec import Encoder, Unstorable, decode
from reportgen.numerics.fit import decompose
from reportgen.numerics.geometry import Standardization
from reportgen.results.analysis import Pca
from reportgen.results.outliers import Distances, limits_for_new_rows
from reportgen.results.projection import Projection

FITTED = 53
TREATMENTS = [
    [],
    ["normalize", {"transform": "log1p"}],
    [{"transform": "pareto"}],
    [{"transform": {"method": "savgol", "window": 5, "derivative": 1}}, {"transform": "snv"}],
    [{"transform": "clr"}],
    [{"missing": "mean"}, {"transform": "log2"}],
    [{"missing": "pca"}, {"transform": "sqrt"}],
    [{"missing": "pca"}],  # Only a new row has a gap.
]


def results(treatments):
    rng = np.random.default_rng(1)
    values = np.exp(rng.normal(size=(FITTED + 9, 2)) @ rng.normal(0, 0.3, (2, 8)) + 3)
    values += rng.uniform(0, 2, values.shape)
    values[-1, 2] *= 5
    if treatments and "missing" in treatments[0]:
        values[-2, 5] = np.nan
        if treatments[1:]:
            values[[3, 10], [0, 4]] = np.nan
    frame = pandas.DataFrame(values, columns=list("abcdefgh"))
    frame["set"] = ["old"] * FITTED + ["new"] * 9
    steps = [
        {"select": {"where": {"set": "new"}, "name": "fresh"}},
        {"select": {"where": {"set": "old"}}},
        *treatments,
        "pca",
        {"project": "fresh"},
        {"outliers": 2},
    ]
    run = run_for({"steps": steps}, frame, None, report=False)
    return {step.name: run.result(at) for at, step in enumerate(run.plan.steps)}


def stored(value):
    return decode(memoryview(b"".join(Encoder().pieces(value))))


def arrays_in(value):
    if isinstance(value, np.ndarray):
        yield value
    elif is_dataclass(value):
        yield from arrays_in(tuple(getattr(value, each.name) for each in fields(value)))
    elif isinstance(value, tuple):
        for each in value:
            yield from arrays_in(each)


@pytest.mark.parametrize("treatments", TREATMENTS, ids=str)
def test_a_stored_model_places_and_flags_new_rows_as_the_fit_does(treatments):
    found = results(treatments)
    pca, outliers = found["pca"], found["outliers"]
    fitted, new = outliers.sets
    limits = limits_for_new_rows(pca, outliers.subspace, fitted.q, outliers.level)
    model = stored(replace(pca.model, limits=limits))

    assert [each.shape for each in arrays_in(model) if FITTED in each.shape] == []
    projection = Projection.of(model, found["fresh"], print)
    distances = Distances.of(projection)
    assert np.array_equal(projection.scores, found["project"].scores)
    assert np.array_equal(distances.q_ratio, new.q_ratio)
    assert np.array_equal(distances.t2_ratio, new.t2_ratio)
    assert distances.flagged[-1]


def test_a_plugins_function_is_repeated_on_new_rows_but_cannot_be_stored():
    found = results([])
    data = found["pca"].dataset.apply(lambda block: block.elementwise(np.sqrt))
    geometry = Standardization.of(data.moments, FITTED)
    pca = Pca(data, np.arange(8), decompose(geometry.encode(data.matrix), geometry))
    new = Projection.of(pca.model, found["fresh"], print).dataset
    assert np.array_equal(new.matrix.dense(), np.sqrt(found["fresh"].matrix.dense()))
    with pytest.raises(Unstorable):
        stored(pca.model)
