import pytest

HEAD = "title: Test\ndata: penguins.csv\nsteps:\n  - missing: drop\n"


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        (
            "  - pca: {componets: 2}",
            "5: there is no pca option 'componets'. Did you mean 'components'?",
        ),
        ("  - pac", "5: there is no step 'pac'. Did you mean 'pca'?"),
        ("  - scree", "5: 'scree' is not a step. Move it under `report`."),
        ("  - pca: {components: true}", "5: `components` must be a whole number, not 'true'."),
        ("  - pca:\n      sign: big", "6: `sign` must be 'largest' or 'sum', not 'big'."),
        ("  - pca: {scale: yes, scale: no}", "5: 'scale' is given twice. Remove one."),
        ("  - pca\n  - pca", "6: a second pca needs a name. Add `name: other`."),
        ("  - pca: {name: data}", "5: the name 'data' is reserved. Choose another."),
        ("  - bin: {column: year}", "5: bin needs the option `breaks`. Add it."),
        ("report: [scree]", "5: scree needs an earlier pca step. Add `- pca` to `steps`."),
        (
            "  - pca: {name: raw}\nreport: [scree]",
            "6: scree does not see named steps. Add `of: raw`.",
        ),
        (
            "  - pca\nreport:\n  - scree: {of: data}",
            "7: the step 'data' gives no analysis. Choose from pca.",
        ),
        (
            "  - pca\nreport:\n  - table: pca.loading",
            "7: there is no result 'pca.loading'. Did you mean 'pca.loadings'?",
        ),
        (
            "report:\n  - text: |\n      One\n\n      {{ params.top }}",
            "9: there is no parameter 'top', nor any other.",
        ),
        (
            "report:\n  - text: '# One'\n  - text: # Two",
            "7: text needs the option `markdown`. Add it, in quotes if it starts with #.",
        ),
        (
            "report:\n  - boxplot: {caption: One, or two}",
            "6: 'or two' is not an option. Put text that contains a comma in quotes.",
        ),
        (
            'report:\n  - text: "$\\beta$"',
            "6: in double quotes, YAML turns the start of \\beta into a control character. "
            "Use single quotes.",
        ),
        (
            "  - pca:\n    components: 2",
            "5: each step has one name, and this has pca and components. Indent the options "
            "further, under 'pca:', or start a new entry with `- `.",
        ),
        ("repot: []", "5: there is no key 'repot'. Did you mean 'report'?"),
    ],
)
def test_a_message_gives_line_cause_and_remedy(cli, folder, rest, message):
    (folder / "spec.yaml").write_text(HEAD + rest)
    result = cli("validate", "spec.yaml")
    assert (result.exit_code, result.stderr.splitlines()[0]) == (2, f"spec.yaml:{message}")


def lines(result):
    return [line.split(":")[1] for line in result.stderr.splitlines()]


def test_every_problem_in_a_spec_comes_at_once(cli, folder):
    (folder / "spec.yaml").write_text(
        HEAD + "  - pac\n  - bin: {column: year, breaks: [2, 1]}\n"
        "report:\n  - scree: {labels: maybe}\n  - text: $\\lamda$\nchecks:\n  - 1 >\n"
    )
    assert lines(cli("validate", "spec.yaml")) == ["5", "6", "8", "9", "11"]


def test_every_problem_with_the_data_comes_at_once_and_outputs_stay(cli, folder):
    spec = folder / "spec.yaml"
    spec.write_text(HEAD + "  - pca\nreport:\n  - text: Fine.\n")
    assert cli("build", "spec.yaml", "--format", "html", "-o", "out").exit_code == 0
    before = {path: path.read_bytes() for path in (folder / "out").iterdir()}
    spec.write_text(
        HEAD + "  - pca\n  - reconstruct: 9\nreport:\n  - individuals: {color: specie}\n"
        "  - biplot: [1, 7]\n  - reconstruction_error\n  - text: '{{ pca.scores.PC9.x }}'\n"
    )
    result = cli("build", "spec.yaml", "--format", "html", "-o", "out")
    assert (result.exit_code, lines(result)) == (2, ["6", "8", "9", "11"])
    assert "Did you mean 'species'?" in result.stderr
    assert {path: path.read_bytes() for path in (folder / "out").iterdir()} == before


@pytest.mark.parametrize(
    "content", [b"", b"- a", b"a: [1", b"a:\n\tb: 1", b"\x00\x01\xff", b"steps: 3", b"a: b: c"]
)
def test_a_file_that_is_no_spec_is_named(cli, folder, content):
    (folder / "spec.yaml").write_bytes(content)
    result = cli("build", "spec.yaml")
    assert result.exit_code == 2
    assert "spec.yaml" in result.stderr
