"""Each step, with the functions that do the same: check a labelled table, and give one back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from pandas import DataFrame
from scipy import signal, sparse, stats
from scipy.cluster import hierarchy
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.metrics import silhouette_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler, scale

_AXES = 5
_REFITS = 99
_MOST_WARD_ROWS = 5000
_SILHOUETTE_ROWS = 1500


@dataclass(frozen=True)
class Inputs:
    """`table` is `values` with the annotations `kind` and `weight`."""

    values: DataFrame
    table: DataFrame
    gaps: DataFrame
    counts: sparse.csr_array

    @classmethod
    def simulated(cls, rows: int, columns: int) -> "Inputs":
        """Four factors and noise, all positive; a twentieth missing; 240 genes or more."""
        random = np.random.default_rng(0)
        numbers = random.normal(size=(rows, 4)) @ random.normal(size=(4, columns))
        numbers += random.normal(50, size=numbers.shape)
        values = DataFrame(numbers).add_prefix("v")
        table = values.assign(kind=random.choice([*"abc"], rows), weight=random.random(rows) + 1)
        means = random.gamma(0.5, 1, max(240, min(20 * columns, 16_000_000 // rows, 30_000)))
        counts = sparse.csr_array(random.poisson(means, (rows, len(means))))
        return cls(values, table, values.mask(random.random(values.shape) < 0.05), counts)


@dataclass(frozen=True)
class Case:
    """A peer is a Python function, or a call in R. `bare` is the arithmetic with no check."""

    data: object
    steps: list[dict[str, object]]
    table: str
    peers: dict[str, Callable[[], object] | str]
    bare: Callable[[], object] | None = None
    annotations: tuple[str, ...] = ()


def cases(inputs: Inputs) -> dict[str, Case]:
    return _preparing(inputs) | _transforms(inputs.values) | _after_the_fit(inputs)


def _preparing(inputs: Inputs) -> dict[str, Case]:
    gaps, values = inputs.gaps, inputs.values
    return {
        "missing mean": Case(
            gaps,
            [{"missing": "mean"}],
            "missing.values",
            {
                "scikit-learn SimpleImputer": lambda: _labelled(SimpleImputer(), gaps),
                "pandas fillna": lambda: gaps.fillna(gaps.mean()),
            },
        ),
        "missing pca": Case(
            gaps,
            [{"missing": {"method": "pca", "components": 2}}],
            "missing.values",
            {"missMDA imputePCA": "imputePCA(gaps, ncp = 2)"},
        ),
        "variable_features variance": Case(
            values,
            [{"variable_features": {"top": 10, "method": "variance"}}],
            "variable_features",
            {"pandas var and nlargest": lambda: values.var().nlargest(10)},
        ),
        "variable_features vst": Case(
            inputs.counts,
            [{"variable_features": {"top": 10, "method": "vst"}}],
            "variable_features",
            {"Seurat": "FindVariableFeatures(counts, nfeatures = 10, verbose = FALSE)"},
        ),
        "pca with weights": Case(
            inputs.table,
            [{"pca": {"components": _AXES, "weights": "weight"}}],
            "pca.scores",
            {"FactoMineR PCA": "PCA(values, ncp = 5, row.w = table$weight, graph = FALSE)"},
            annotations=("weight",),
        ),
    }


def _labelled(transformer: object, frame: DataFrame) -> DataFrame:
    return transformer.set_output(transform="pandas").fit_transform(frame)


def _transforms(values: DataFrame) -> dict[str, Case]:
    """Where no library has a function that checks its input, scikit-learn lends the check."""

    def framed(function: Callable[..., object], **options: int) -> Callable[[], DataFrame]:
        return lambda: DataFrame(function(values, **options), values.index, values.columns)

    def checked(function: Callable[[np.ndarray], np.ndarray]) -> dict[str, Callable[[], object]]:
        transformer = FunctionTransformer(function, validate=True, feature_names_out="one-to-one")
        return {"scikit-learn FunctionTransformer": partial(_labelled, transformer, values)}

    def clr(amounts: np.ndarray) -> np.ndarray:
        logs = np.log(amounts)
        return logs - logs.mean(axis=1, keepdims=True)

    def pareto(table: np.ndarray) -> np.ndarray:
        return (table - table.mean(axis=0)) / np.sqrt(table.std(axis=0, ddof=1))

    def diff(table: np.ndarray) -> np.ndarray:
        return np.diff(table, axis=0, prepend=np.nan)

    arithmetic = {"log2": np.log2, "sqrt": np.sqrt, "pareto": pareto, "clr": clr, "diff": diff}
    peers = {name: checked(function) for name, function in arithmetic.items()} | {
        "snv": {"scikit-learn scale": framed(scale, axis=1)},
        "savgol": {
            "SciPy savgol_filter": framed(signal.savgol_filter, window_length=11, polyorder=2)
        },
    }
    bare = {name: partial(function, values.to_numpy()) for name, function in arithmetic.items()}
    return {
        f"transform {name}": Case(
            values, [{"transform": name}], "transform.values", peers[name], bare.get(name)
        )
        for name in peers
    }


def _after_the_fit(inputs: Inputs) -> dict[str, Case]:
    values, numbers, random = inputs.values, inputs.values.to_numpy(), np.random.default_rng(1)
    rows = len(values)
    model = make_pipeline(StandardScaler(), PCA(_AXES)).set_output(transform="pandas").fit(values)
    z, fitted = scale(numbers), PCA(_AXES)
    scores = fitted.fit_transform(z)

    def outliers() -> DataFrame:
        t2 = (scores**2 / fitted.explained_variance_).sum(axis=1)
        q = ((z - fitted.inverse_transform(scores)) ** 2).sum(axis=1)
        t2_limit = (rows - 1) ** 2 / rows * stats.beta.ppf(0.95, _AXES / 2, (rows - _AXES - 1) / 2)
        q_limit = q.var() / (2 * q.mean()) * stats.chi2.ppf(0.95, 2 * q.mean() ** 2 / q.var())
        beyond = np.array(["neither", "T²", "Q", "both"], object)[
            (t2 > t2_limit) + 2 * (q > q_limit)
        ]
        ratios = {"t2_ratio": t2 / t2_limit, "q_ratio": q / q_limit}
        flagged = (t2 > t2_limit) | (q > q_limit)
        return DataFrame({"t2": t2, "q": q, **ratios, "flagged": flagged, "beyond": beyond})

    def clusters() -> object:
        """Cut the tree or run k-means, measure the silhouette, and find what marks each group."""
        if rows <= _MOST_WARD_ROWS:
            labels = hierarchy.fcluster(hierarchy.ward(scores), 3, "maxclust")
        else:
            labels = KMeans(3, random_state=0).fit_predict(scores)
        width = silhouette_score(scores, labels, sample_size=_SILHOUETTE_ROWS, random_state=0)
        means = (values.groupby(labels).mean().to_numpy() - model[0].mean_) / model[0].scale_
        marks = values.columns.to_numpy()[means.argpartition([2, -3])[:, [0, 1, 2, -3, -2, -1]]]
        return width, DataFrame(marks)

    def refits(resample: Callable[[], np.ndarray]) -> dict[str, Callable[[], object]]:
        return {
            "scikit-learn refits": lambda: [
                PCA(_AXES).fit(scale(resample())).components_ for _ in range(_REFITS)
            ]
        }

    clusterers = {"SciPy and scikit-learn": clusters}
    if rows <= _MOST_WARD_ROWS:
        clusterers["FactoMineR HCPC"] = "HCPC(fit, nb.clust = 3, graph = FALSE)"
    steps = {
        "project": (
            {"rows": "data"},
            {
                "scikit-learn transform": lambda: model.transform(values),
                "FactoMineR predict": "predict(fit, values)",
            },
        ),
        "associations": ({}, {"FactoMineR dimdesc": "dimdesc(fit, axes = 1:5)"}),
        "outliers": ({"components": _AXES}, {"scikit-learn and SciPy": outliers}),
        "rotate": ({"components": _AXES}, {"R varimax": "varimax(fit$var$coord, eps = 1e-10)"}),
        "cluster": ({"clusters": 3}, clusterers),
        "component_tests": (
            {"permutations": _REFITS},
            refits(lambda: random.permuted(numbers, axis=0)),
        ),
        "bootstrap": (
            {"resamples": _REFITS, "components": _AXES},
            refits(lambda: numbers[random.integers(rows, size=rows)]),
        ),
    }
    table = inputs.table.drop(columns="weight")
    return {
        kind: Case(table, [{"pca": _AXES}, {kind: options}], kind, peers)
        for kind, (options, peers) in steps.items()
    }
