import pytest

import reportgen

SPEC = "params: {kept: 2}\ndata: penguins.csv\nsteps:\n  - missing: drop\n"


def components(path="spec.yaml", name="pca.variance", **options):
    return len(reportgen.run(path, **options)[name])


@pytest.mark.parametrize(
    "step",
    [
        "pca: 2",
        "pca: {components: 2e0}",
        'pca: {components: "{{ params.kept }}"}',
        "pca: {{ params.kept }}",
        "pca:\n      components: '{{ data.values.shape[1] - params.kept }}'",
    ],
)
def test_ways_to_write_an_option(folder, step):
    (folder / "spec.yaml").write_text(f"{SPEC}  - {step}\n")
    assert components() == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spec_as_windows_saves_it(folder, encoding):
    step = "  - bin: {column: year, breaks: 2008, labels: [été, hiver]}\n"
    (folder / "spec.yaml").write_text(SPEC + step, encoding, newline="\r\n")
    assert list(reportgen.run("spec.yaml").bin.groups.index) == ["été", "hiver"]


def test_names_stay_as_typed_even_through_parameters(cli, folder):
    (folder / "t.csv").write_text("id,NO,010,1e4\na,1,2,3\nb,2,1,5\n")
    (folder / "spec.yaml").write_text(
        'params: {one: 1e4, two: x}\ndata: {path: t.csv, variables: [NO, "{{ params.one }}", '
        '"{{ params.two }}"]}'
    )
    shown = cli("show", "spec.yaml", "data.values", "--csv", "-P", "two=010").stdout
    assert sorted(shown.splitlines()[0].split(",")) == ["010", "1e4", "NO", "id"]


def test_a_named_step_is_a_branch(folder):
    (folder / "spec.yaml").write_text(
        SPEC + "  - transform: {name: logged, method: log1p}\n"
        "  - pca: {scale: false}\n  - pca: {name: second, of: logged, scale: false}\n"
    )
    results = reportgen.run("spec.yaml")
    assert results.pca.variance.eigenvalue["PC1"] > 1e5
    assert results.second.variance.eigenvalue["PC1"] < 1


def test_a_name_that_two_steps_share_cannot_be_used(cli, folder):
    (folder / "spec.yaml").write_text(SPEC + "  - transform: log1p\n  - transform: center\n")
    assert cli("show", "spec.yaml", "data.summary").exit_code == 0
    assert "could mean 2 steps" in cli("show", "spec.yaml", "transform.values").stderr


def test_extends_merges_params_and_keeps_paths_beside_their_file(folder):
    (folder / "base.yaml").write_text(
        SPEC.replace("kept: 2", "kept: 2, more: 1") + "  - pca: {{ params.kept + params.more }}\n"
    )
    (folder / "course").mkdir()
    (folder / "course/spec.yaml").write_text("extends: ../base.yaml\nparams: {kept: 1}\n")
    assert components("course/spec.yaml") == 2
    assert components("course/spec.yaml", params={"more": 3}) == 4


def test_include_inserts_markdown_and_blocks(cli, folder):
    (folder / "parts").mkdir()
    (folder / "parts/blocks.yaml").write_text("- include: words.md\n- text: Last.\n")
    (folder / "parts/words.md").write_text("There are\n{{ data.values.shape[0] }} birds.")
    (folder / "spec.yaml").write_text(SPEC + "report:\n  - include: parts/blocks.yaml\n")
    cli("build", "spec.yaml", "--format", "html")
    page = (folder / "spec.html").read_text("utf-8")
    assert page.index("344 birds") < page.index("Last.")
    (folder / "parts/words.md").write_text("There are\n{{ dat.values }} birds.")
    assert "words.md:2: there is no step 'dat'" in cli("validate", "spec.yaml").stderr


def test_data_replaces_the_source_and_keeps_the_other_options(cli, folder):
    (folder / "spec.yaml").write_text(
        f"data: {{url: 'http://127.0.0.1:9/x.csv', sha256: {'a' * 64}, variables: [body_mass_g]}}"
    )
    shown = cli("show", "spec.yaml", "data.summary", "--csv", "--data", "penguins.csv").stdout
    assert [line.split(",")[0] for line in shown.splitlines()] == ["", "body_mass_g"]


def test_show_computes_only_what_it_needs(cli, folder):
    (folder / "spec.yaml").write_text(SPEC + "  - pca: 99\n")
    assert "4201.75" in cli("show", "spec.yaml", "data.summary", "--csv").stdout
    assert "pca.loadings" in cli("show", "spec.yaml").stdout
    assert "at most 4 components" in cli("show", "spec.yaml", "pca.loadings").stderr


def test_a_dict_is_a_spec(folder):
    spec = {"data": folder / "penguins.csv", "steps": ["missing", {"pca": {"scale": False}}]}
    assert reportgen.run(spec)["pca.loadings"].PC1["body_mass_g"] > 0.99
