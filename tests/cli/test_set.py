"""`--set`, and `read=` from Python."""

from pathlib import Path

import pytest

import reportgen

GENES = "gene,s1,s2,s3,s4\ng,1.5,2,9,4\nh,5,3,1,8\nk,2,7,4,1\n"


@pytest.fixture(autouse=True)
def _files(folder):
    Path("genes.csv").write_text(GENES)
    Path("sheet.csv").write_text("sample,diet\ns1,a\ns2,b\ns3,a\ns4,b\n")
    Path("specs").mkdir()
    Path("specs/spec.yaml").write_text("title: T\ndata: ../genes.csv\nreport: [table: data]\n")


@pytest.mark.parametrize("source", ["genes.csv", "specs/spec.yaml"])
def test_options_reach_bare_data_and_specs(source, cli):
    settings = ["transpose=true", "metadata=sheet.csv", "rename={g: LYZ}", "variables=[LYZ, h, k]"]
    flags = [word for setting in settings for word in ("--set", setting)]
    assert cli("show", source, "data", "--csv", *flags).stdout.startswith(",diet,LYZ,h,k")
    assert cli("validate", source, *flags).exit_code == 0
    for given, has_diet in (([], False), (flags, True)):
        page = Path(cli("build", source, "--format", "html", *given).stdout.split()[0]).read_text()
        assert ("diet" in page, "--set transpose=true" in page) == (has_diet, has_diet)


@pytest.mark.parametrize("source", ["genes.csv", "specs/spec.yaml"])
def test_from_python(source):
    read = {"transpose": True, "metadata": Path("sheet.csv"), "variables": ("h", "k"), "na": [9]}
    assert list(reportgen.run(source, read=read)["data.table"].columns) == ["diet", "h", "k"]


@pytest.mark.parametrize("source", ["genes.csv", "specs/spec.yaml"])
@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("transpos=true", "Did you mean 'transpose'"),
        ("skip=x", "whole number"),
        ("skip", "no value"),
    ],
)
def test_a_wrong_setting(source, setting, message, cli):
    refusal = cli("build", source, "--set", setting)
    assert (refusal.exit_code, message in refusal.stderr) == (2, True)
