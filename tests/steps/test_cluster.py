import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score, silhouette_samples

import reportgen
from reportgen.errors import ReportError
from reportgen.numerics import clustering


def blobs(seed, sizes):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    noise = np.random.default_rng(seed).standard_normal((len(truth), 6))
    return noise + 12 * np.eye(6)[truth], truth


def run(data, **options):
    return reportgen.run({"steps": [{"pca": {"scale": False}}, {"cluster": options}]}, data=data)


@pytest.mark.parametrize("seed", range(6))
def test_ward_equals_scipy(seed):
    points = np.random.default_rng(seed).lognormal(size=(2 + 90 * seed, 1 + seed))
    tree, expected = clustering.ward(points, np.ones(len(points))), hierarchy.ward(points)
    np.testing.assert_allclose(np.sqrt(2 * tree.losses), expected[:, 2])
    np.testing.assert_array_equal(np.sort(tree.children), expected[:, :2])
    assert adjusted_rand_score(tree.cut(2), hierarchy.fcluster(expected, 2, "maxclust")) == 1


def test_masses_equal_repeated_points():
    random = np.random.default_rng(0)
    points, masses = random.standard_normal((40, 3)), random.integers(1, 5, 40)
    expected = hierarchy.ward(points.repeat(masses, axis=0))[-39:, 2]
    np.testing.assert_allclose(np.sqrt(2 * clustering.ward(points, masses * 1.0).losses), expected)


def test_a_grid_full_of_ties_gives_a_whole_tree():
    points = np.indices((7, 7, 3)).reshape(3, -1).T * 0.1
    tree = clustering.ward(points, np.ones(len(points)))
    assert sorted(tree.children.ravel()) == list(range(2 * len(points) - 2))
    assert tree.losses.sum() == pytest.approx(len(points) * points.var(axis=0).sum())


def test_silhouettes_equal_scikit_learns():
    points, labels = blobs(1, [30, 20, 1])
    found = clustering.silhouettes(points, [labels])[0]
    np.testing.assert_allclose(found, silhouette_samples(points, labels))


def test_the_penguins_equal_factominers_hcpc(folder):
    steps = [{"missing": "drop"}, "pca", {"cluster": 3}]
    spec = {"data": "penguins.csv", "steps": steps, "report": ["clusters"]}
    report = reportgen.build(spec, formats="html")
    found = report.results.cluster
    assert list(found.groups["count"]) == [162, 123, 57]
    assert list(found.v_tests.C3) == pytest.approx([8.832616, 6.075046, -2.240826, -4.039196])
    assert list(found.markers.loc["C2:body_mass_g"]) == pytest.approx(
        [15.10899, 5076.016, 4201.754]
    )
    assert found.groups.high.C3 == "bill_length_mm, bill_depth_mm"
    assert "species Gentoo (100%)" in found.groups.mostly.C2
    assert all(f"typical: rows {row}, " in report.files[0].read_text() for row in (97, 243, 344))


@pytest.mark.parametrize("sizes", [(50, 30), (60, 40, 20, 9), (30_000, 20_000, 5000, 300)])
def test_planted_groups_are_found_and_marked(sizes):
    points, truth = blobs(2, sizes)
    results = run(points)
    assert list(results["cluster.annotations"].cluster) == [f"C{at + 1}" for at in truth]
    assert list(results["cluster.v_tests"].idxmax()) == [f"V{at + 1}" for at in range(len(sizes))]
    assert not results.notices


def test_k_means_leaves_each_row_with_its_nearest_centre():
    results = run(np.random.default_rng(3).standard_normal((600, 6)), clusters=5, method="kmeans")
    scores, centres = results["pca.scores"].to_numpy(), results["cluster.centres"]
    nearest = centres.index[np.square(scores[:, None] - centres.to_numpy()).sum(axis=2).argmin(1)]
    assert list(results["cluster.annotations"].cluster) == list(nearest)
    assert "weakly separated" in results.notices[0].message


@pytest.mark.parametrize("method", ["ward", "kmeans"])
def test_row_order_and_storage_change_nothing(method):
    counts = np.random.default_rng(4).poisson([0.5, 0.8, 1.1, 2], (300, 4)) * 1.0

    def labels(data):
        return list(run(data, clusters=5, method=method)["cluster.annotations"].cluster)

    assert labels(counts) == labels(counts[::-1])[::-1] == labels(sparse.csr_array(counts))


def test_a_row_of_no_weight_joins_a_cluster_without_forming_one():
    points, truth = blobs(5, [30, 20])
    points[0, 0], weights = 500, np.append(0, np.ones(49))
    spec = {
        "data": {"annotations": "w"},
        "steps": [{"pca": {"weights": "w", "scale": False}}, "cluster"],
    }
    frame = pd.DataFrame(points, columns=list("abcdef")).assign(w=weights)
    found = reportgen.run(spec, data=frame)["cluster.annotations"].cluster
    assert list(found) == [f"C{at + 1}" for at in truth]


def test_an_earlier_pcas_map_takes_the_clusters_and_later_annotations_stay(folder):
    size = {"bin": {"column": "body_mass_g", "breaks": 4000, "into": "size"}}
    spec = {
        "data": "penguins.csv",
        "steps": [{"missing": "drop"}, "pca", size, "cluster"],
        "report": [{"individuals": {"color": "cluster"}}, "dendrogram"],
    }
    report = reportgen.build(spec, formats="html")
    assert list(report.results["cluster.annotations"])[-2:] == ["size", "cluster"]
    assert "coloured by cluster" in report.files[0].read_text()


@pytest.mark.parametrize(
    ("repeats", "options", "message"),
    [
        (5, {"clusters": 4}, "only 3 distinct positions"),
        (5, {"into": "V1"}, "already named 'V1'"),
        (5, {"components": 3}, "there is no PC3"),
        (11_000, {"method": "ward"}, "Use `method: kmeans`"),
    ],
)
def test_refusals(repeats, options, message):
    with pytest.raises(ReportError, match=message):
        run(np.tile([[0.0, 1], [1, 3], [5, 2]], (repeats, 1)), **options)["cluster"]


def test_the_default_number_finds_close_groups_beside_distant_ones():
    rng, right, right_by_silhouette = np.random.default_rng(1), 0, 0
    for count in [3, 4, 5, 6] * 5:
        centres = 5 * np.eye(count)
        centres[: count // 2, 0] += 20
        points = np.repeat(centres, 30, axis=0) + rng.normal(size=(30 * count, count))
        results = reportgen.run({"steps": [{"pca": {"scale": False}}, "cluster"]}, data=points)
        right += len(results["cluster.groups"]) == count
        right_by_silhouette += int(results["cluster.silhouettes"].silhouette.idxmax()) == count
    assert right >= 18 > 10 > right_by_silhouette


def test_what_a_cluster_mostly_holds_is_counted_over_the_rows_that_say():
    values = np.random.default_rng(0).normal(size=(90, 2)) + np.repeat([0, 20], [50, 40])[:, None]
    frame = pd.DataFrame(values, columns=["a", "b"]).assign(
        site=["north"] * 36 + ["south"] * 4 + [None] * 10 + ["south"] * 19 + [None] * 21,
        arm=["p", "q", "p"] * 30,
    )
    groups = reportgen.run({"steps": ["pca", {"cluster": 2}]}, data=frame)["cluster"]
    # South is all that is known of C2, but under half of it; p is no commoner in either.
    assert groups.mostly.fillna("").tolist() == ["site north (90%)", ""]


def test_clusters_are_described_by_what_took_no_part(folder):
    data = {"path": "penguins.csv", "annotations": ["bill_depth_mm"], "categorical": ["year"]}
    spec = {"data": data, "steps": ["missing", "pca", {"cluster": 3}], "report": ["clusters"]}
    found = reportgen.run(spec)
    rows = found["cluster.table"]

    def v_test(values, inside):
        n, size = values.count(), values[inside].count()
        error = np.sqrt(values.var(ddof=0) / size * (n - size) / (n - 1))
        return [
            (values[inside].mean() - values.mean()) / error,
            values[inside].mean(),
            values.mean(),
        ]

    for label, row in found["cluster.supplementary"].iterrows():
        cluster, name = label.split(":")
        assert list(row) == pytest.approx(v_test(rows[name], rows.cluster == cluster))
    assert len(found["cluster.supplementary"]) >= 2
    expected = {}
    for name in ("species", "island", "sex", "year"):
        for level in rows[name].dropna().unique():
            has = 100.0 * (rows[name] == level).where(rows[name].notna()).astype(float)
            for cluster in ("C1", "C2", "C3"):
                expected[f"{cluster}:{name}={level}"] = v_test(has, rows.cluster == cluster)
    marked = {label: row for label, row in expected.items() if abs(row[0]) >= 1.96}
    assert sorted(found["cluster.categories"].index) == sorted(marked)
    for label, row in found["cluster.categories"].iterrows():
        assert list(row) == pytest.approx(marked[label])

    scores = found["pca.scores"]
    distances = np.sqrt(
        ((scores - scores.groupby(rows.cluster).transform("mean")) ** 2).sum(axis=1)
    )
    nearest = distances.groupby(rows.cluster).nsmallest(5).droplevel(0)
    assert found["cluster.typical"].distance.to_dict() == pytest.approx(nearest.to_dict())
    page = reportgen.build(spec, formats="html", jobs=1).files[0].read_text("utf-8")
    assert "Most typical: rows {}, {} and {}.".format(*nearest.index[:3]) in page
    _, own, overall = found["cluster.supplementary"].iloc[0]
    assert f"mean bill_depth_mm ({own:.1f}, against {overall:.1f} overall)" in page
