import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reportgen


def test_the_guide(follow, folder):
    follow("laboratory.md")
    found, page = reportgen.run("water.yaml"), (folder / "water.html").read_text("utf-8")
    long = pd.read_csv("results.csv", parse_dates=["taken"])
    wide = long.pivot_table("result", ["sample", "taken", "site", "run"], "analyte").reset_index()
    wide["ratio"] = wide.nitrate / wide.phosphate
    expected = wide.groupby("site").agg({"nitrate": "mean", "lead": "mean", "ratio": "median"})
    np.testing.assert_allclose(
        found["means.values"].loc[expected.index, expected.columns], expected
    )
    assert f"is {expected.nitrate.outfall:.1f} mg/L at the outfall" in page
    outfall = wide[wide.site == "outfall"]
    assert f"r = {outfall.nitrate.corr(outfall.taken.astype('int64')):.2f}" in page
    assert "Nitrate (mg/L)" in page

    def share(scores, column):
        return scores.groupby(wide[column].to_numpy()).transform("mean").var() / scores.var()

    before, after = found["before.scores"].PC1, found["pca.scores"].PC1
    assert share(before, "run") > 0.5 > share(before, "site")
    assert share(after, "site") > 0.9
    assert share(after, "run") == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("page", ["preparing.md", "categories.md"])
def test_the_specs_in_the_manual(page, folder):
    text = (Path(__file__).parents[2] / "docs" / page).read_text("utf-8")
    specs = re.findall("```yaml\n(.*?)```", text, re.DOTALL)
    assert len(specs) == 3
    for spec in specs:
        (folder / "spec.yaml").write_text(spec, "utf-8")
        assert reportgen.build("spec.yaml", formats="html", jobs=1).passed
