import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import reportgen
from reportgen.errors import ReportError
from reportgen.numerics import retention, shuffling


def planted(seed, rows, columns, rank):
    random = np.random.default_rng(seed)
    axes = np.linalg.qr(random.standard_normal((columns, rank))).Q * np.sqrt(columns / 2)
    return random.standard_normal((rows, rank)) @ axes.T + random.standard_normal((rows, columns))


def run(data, pca="pca", **options):
    return reportgen.run({"steps": [pca, {"component_tests": options}]}, data=data).component_tests


@pytest.mark.parametrize("shape", [(200, 30), (40, 300)])
@pytest.mark.parametrize("permutations", [0, 3, 39])
def test_a_planted_rank_is_found(shape, permutations):
    for seed in range(3):
        found = run(planted(seed, *shape, 3), permutations=permutations).rules.components
        assert list(found[["parallel", "gavish_donoho", "elbow"]]) == [3, 3, 3]


@pytest.mark.parametrize("scale", [True, False])
def test_parallel_analysis_finds_noise_once_in_twenty(scale):
    random, pca = np.random.default_rng(0), {"pca": {"scale": scale}}
    tables = (random.exponential(size=(40, 6)) * np.arange(1, 7) for _ in range(200))
    rules = (run(each, pca, permutations=39, seed=at).rules for at, each in enumerate(tables))
    found = [each.components.parallel > 0 for each in rules]
    assert 3 <= sum(found) <= 18


@pytest.mark.parametrize("shape", [(150, 8), (30, 60)])
def test_predicted_gaps_make_no_component_of_noise(shape):
    random, steps = np.random.default_rng(0), [{"missing": "pca"}, "pca", "component_tests"]
    for rank in (0, 0, 0, 1):
        values = random.standard_normal(shape) + rank * random.standard_normal((shape[0], 1))
        values[random.random(shape) < 0.3] = np.nan
        rules = reportgen.run({"steps": steps}, data=values)["component_tests"]
        assert rules.components.parallel == rank


def test_weights_raise_the_level_of_noise():
    random, found = np.random.default_rng(1), []
    spec = {"data": {"annotations": "w"}, "steps": [{"pca": {"weights": "w"}}, "component_tests"]}
    for _ in range(40):
        frame = pd.DataFrame(random.standard_normal((60, 6)), columns=list("abcdef"))
        results = reportgen.run(spec, data=frame.assign(w=random.lognormal(0, 1, 60)))
        found.append(results["component_tests"].components.parallel > 0)
    assert sum(found) <= 5


def test_the_theoretical_edge_is_the_simulated_percentile():
    random, variances = np.random.default_rng(2), np.linspace(0.5, 2, 40)
    tables = random.standard_normal((1000, 150, 40)) * np.sqrt(variances)
    largest = np.linalg.eigvalsh(tables.mT @ tables)[:, -1] / 150
    edge = shuffling.noise_edge(variances, 151, 0.9)
    assert edge == pytest.approx(np.quantile(largest, 0.9), rel=0.02)


def test_the_simple_rules_by_hand():
    assert retention.broken_stick(1, 3) == pytest.approx([11 / 18, 5 / 18, 2 / 18])
    assert retention.elbow(np.array([9, 7, 1, 0.9, 0.8, 0.7])) == 2
    assert retention.leading(np.array([3.0, 1, 3]), np.full(3, 2.0)) == 1


@pytest.mark.parametrize("short", [100, 400, 1000])
def test_gavish_and_donohos_factor_equals_their_cubic(short):
    aspect = short / 1000
    factor = np.sqrt(retention.gavish_donoho(np.ones(short), short, short, 1000))
    assert factor == pytest.approx(np.polyval([0.56, -0.95, 1.82, 1.43], aspect), abs=0.02)
    assert short < 1000 or factor == pytest.approx(2.858, abs=1e-3)


@pytest.mark.parametrize("shape", [(700, 520), (520, 700)])
def test_rules_see_eigenvalues_that_the_pca_did_not_compute(shape, monkeypatch):
    values = planted(3, *shape, 4)
    spectrum = np.linalg.eigvalsh(np.corrcoef(values.T))
    mean = shape[1] / min(shape[0] - 1, shape[1])
    rules = run(values, {"pca": 2}, permutations=0).rules
    assert rules.components["mean"] == (spectrum > mean).sum()
    assert rules.components.parallel == 4
    assert not rules.at_least.any()
    monkeypatch.setattr(retention, "_WIDEST_WHOLE_SPECTRUM", 100)
    rules = run(values, {"pca": 8}, permutations=0).rules
    assert (rules.components.gavish_donoho, rules.components["mean"]) == (4, 9)
    assert list(rules.index[rules.at_least]) == ["mean"]


def test_order_units_and_storage_change_nothing():
    counts = np.random.default_rng(4).poisson(0.8, (50, 6)).astype(float)
    frame = pd.DataFrame(counts, columns=[f"V{at}" for at in range(1, 7)])
    expected = run(counts).thresholds
    for data in (frame.iloc[::-1, ::-1], frame * np.arange(1, 7) + 9, sparse.csr_array(counts)):
        pd.testing.assert_frame_equal(run(data).thresholds, expected)
    assert not run(counts, seed=1).thresholds.equals(expected)


def test_shuffling_a_huge_table_is_refused(monkeypatch):
    monkeypatch.setattr(shuffling, "MOST_SHUFFLED_CELLS", 100)
    with pytest.raises(ReportError, match="Remove `permutations`"):
        _ = run(planted(0, 50, 5, 1), permutations=19).rules


def test_the_scree_plot_has_the_rules_of_its_own_pca_only(tmp_path):
    spec = {
        "steps": ["pca", "component_tests", {"pca": {"name": "raw", "scale": False}}],
        "report": ["scree", {"scree": {"of": "raw"}}, {"scree": {"rules": False}}],
    }
    report = reportgen.build(spec, data=planted(0, 80, 12, 2), output=tmp_path, formats="html")
    assert report.files[0].read_text().count("Parallel analysis: 2.") == 1
