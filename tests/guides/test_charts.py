"""Builds every example of docs/charts.md."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

MANUAL = Path(__file__).parents[2] / "docs" / "charts.md"


def test_every_example_builds_with_no_warning(folder, cli):
    random = np.random.default_rng(0)
    parts = [pd.date_range("2024-01-01", "2024-05-31"), ["Leeds", "Porto"], ["day", "night"]]
    rows = pd.MultiIndex.from_product(parts, names=["date", "plant", "shift"])
    tonnes = random.normal(120, 10, len(rows))
    columns = {
        "tonnes": tonnes,
        "scrap": random.lognormal(tonnes / 60 - 1, 0.1),
        "profit": random.normal(20 * (tonnes - 120), 200),
    }
    pd.DataFrame(columns, rows).round(1).to_csv("shifts.csv")
    blocks = "".join(re.findall(r"^```yaml\n(.*?)^```", MANUAL.read_text("utf-8"), re.S | re.M))
    Path("spec.yaml").write_text(f"data: shifts.csv\nsteps: [pca]\nreport:\n{blocks}", "utf-8")
    result = cli("build", "spec.yaml", "--format", "html", "--strict")
    assert result.exit_code == 0, result.output
    figures = Path("spec.html").read_text("utf-8").count("<figure")
    assert figures == len(re.findall("^- ", blocks, re.M)) > 15
