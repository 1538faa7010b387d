import io

import numpy as np
import pandas as pd
import pytest


def snv(batch):
    values = batch.drop(columns="Brix").to_numpy()
    return (values - values.mean(1, keepdims=True)) / values.std(1, ddof=1, keepdims=True)


def test_the_guide(follow, folder, shared, cli):
    def shown(*arguments):
        return pd.read_csv(io.StringIO(cli("show", *arguments, "--csv").stdout), index_col=0)

    peaches = pd.read_csv(shared / "data" / "tables" / "peach_spectra_brix.csv")
    first, second = peaches[:35], peaches[35:].copy()
    first.to_excel("first.xlsx", index=False)
    second.to_excel("second.xlsx", index=False)
    follow("spectra.md")

    page = (folder / "first.html").read_text("utf-8")
    assert "600 variables" in page
    assert "coloured by Brix" in page
    assert "Every row sums" not in page
    flagged = shown("first.xlsx", "outliers.flagged")
    assert (list(flagged.index), list(flagged.beyond)) == ([31], ["Q"])
    assert flagged.ratio[31] == pytest.approx(1.04, abs=0.005)
    assert list(shown("batches.yaml", "outliers.flagged").index) == [19]
    page = (folder / "batches.html").read_text("utf-8")
    assert "0 of 15 new rows" in page
    assert "Curves for each row" in page

    old, new = snv(first), snv(second)
    fitted, new = ((values - old.mean(0)) / old.std(0, ddof=1) for values in (old, new))
    axes = np.linalg.svd(fitted, full_matrices=False)[2][:3]
    residuals = ((new - new @ axes.T @ axes) ** 2).sum(1)
    assert list(shown("batches.yaml", "outliers.projected").q) == pytest.approx(list(residuals))

    raw = (folder / "batches.yaml").read_text("utf-8").replace("- transform", "# transform")
    (folder / "raw.yaml").write_text(raw, "utf-8")
    assert "7 (new)" in shown("raw.yaml", "outliers.flagged").index

    second.loc[second.index[3], "wl300"] += 0.5
    second.to_excel("second.xlsx", index=False)
    assert cli("build", "batches.yaml", "--format", "html").exit_code == 1
    assert shown("batches.yaml", "outliers.flagged").variables["4 (new)"].startswith("wl300 high")
