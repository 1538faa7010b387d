"""A build replaces and removes only what reportgen wrote, and leaves none of it out of date."""

import errno
import io
import os
import shutil
from pathlib import Path

import pytest
from pypdf import PdfWriter

import reportgen

# A report on the penguins with `--export csv`. Its HTML has lost its styles and script since.
RELEASED = Path(__file__).with_name("written-by-0.1.0")
OPEN = """\
data: penguins.csv
steps: [missing: drop, pca]
report:
  - table: {result: pca.variance, id: tbl-answer}
"""
EXERCISE = OPEN.replace(
    "  - table", "  - exercise:\n      question: Why?\n      solution:\n        - table"
)
FAILING = OPEN + "checks: [pca.variance.percent.PC1 > 99]\n"


def tree(folder="out"):
    files = filter(Path.is_file, Path(folder).rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def visible(folder="out"):
    return {name for name in tree(folder) if not name.startswith(".")}


@pytest.fixture
def run(cli):
    """Builds a spec into `out`, as HTML unless told otherwise, and gives its standard error."""
    Path("specs").mkdir()
    shutil.copy("penguins.csv", "specs")

    def build(text, *options, status=0, name="spec.yaml", source=None):
        Path(name).write_text(text)
        outcome = cli("build", source or name, "-o", "out", "-j", 1, "--format", "html", *options)
        assert outcome.exit_code == status, outcome.stderr
        return outcome.stderr

    return build


def merged():
    """A thesis with one of our reports bound into it."""
    writer = PdfWriter(clone_from=RELEASED / "spec.pdf")
    writer.add_blank_page(200, 200)
    writer.write(file := io.BytesIO())
    return file.getvalue()


def printed_by_weasyprint():
    import weasyprint

    return weasyprint.HTML(string="<p>Made with reportgen 0.1.0").write_pdf()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("spec.html", lambda: b"<!doctype html><p>Made with reportgen 0.1.0"),
        ("spec.pdf", merged),
        ("spec.pdf", printed_by_weasyprint),
        ("spec.results.json", lambda: b'{"format": "mine"}'),
        ("spec_files/tbl-answer.csv", lambda: b"a,b\n"),
    ],
)
def test_a_file_of_the_users_is_replaced_only_by_force(run, name, content):
    Path("out/spec_files").mkdir(parents=True)
    Path("out", name).write_bytes(mine := content())
    options = ["--format", "pdf" if name.endswith("pdf") else "html", "--export", "csv"]
    said = run(OPEN, *options, status=2)
    assert all(word in said for word in (name, " -o", "--force"))
    assert tree() == {name: mine}
    run(OPEN, *options, "--force")
    assert tree()[name] != mine


def test_the_automatic_report_spares_a_thesis(cli):
    shutil.copy("penguins.csv", "thesis.csv")
    Path("thesis.html").write_text("Mine.")
    assert cli("build", "thesis.csv", "--format", "html", "-j", 1).exit_code == 2
    with pytest.raises(reportgen.ReportError, match="did not write"):
        reportgen.build("thesis.csv", formats="html", jobs=1)
    assert Path("thesis.html").read_text() == "Mine."
    assert reportgen.build("thesis.csv", formats="html", jobs=1, force=True).files


def test_files_of_the_users_that_are_not_in_the_way_stay(run):
    mine = ["spec.pdf", "spec-solutions.html", "spec_files/table-7.csv", "spec_files/notes.txt"]
    Path("out/spec_files").mkdir(parents=True)
    for name in mine:
        Path("out", name).write_text("Mine.")
    run(OPEN, "--export", "csv")
    run(EXERCISE, "--edition", "student")
    assert visible() == {"spec.html", *mine}


@pytest.mark.parametrize("name", ["spec.html", "spec.pdf", "spec_files/tbl-answer.csv"])
def test_an_output_that_was_edited_is_the_users(run, name):
    run(OPEN, "--format", "html,pdf", "--export", "csv")
    with Path("out", name).open("ab") as file:
        file.write(b"% A note.\n")
    before = tree()
    assert f"edited after reportgen wrote it: out/{name}" in run(EXERCISE, status=2)
    assert tree() == before


def test_git_may_change_the_ends_of_lines(run):
    run(OPEN, "--export", "csv")
    for name, content in tree().items():
        Path("out", name).write_bytes(content.replace(b"\n", b"\r\n"))
    run(EXERCISE, "--edition", "student")
    assert list(tree()) == ["spec.html"]


@pytest.mark.parametrize("writer", ["this version", "0.1.0"])
def test_answers_moved_into_an_exercise_leave_the_folder(run, cli, writer):
    run(OPEN, "--format", "html,pdf", "--export", "csv,svg")
    shutil.copytree("out", "before")
    if writer == "0.1.0":
        Path("out/.reportgen-spec_files.json").unlink(missing_ok=True)
        shutil.copytree(RELEASED, "out", dirs_exist_ok=True, copy_function=shutil.copy)
    said = run(EXERCISE, "--edition", "student")
    assert [path.name for path in Path("out").iterdir()] == ["spec.html"]
    assert "68.8" not in Path("out/spec.html").read_text()
    assert all(name in said for name in ("spec.pdf", "tbl-answer.csv", "spec.results.json"))
    assert cli("diff", "before/spec.html", "out/spec.html").exit_code == 2


@pytest.mark.parametrize("page", ["spec.html", "spec.pdf"])
def test_either_page_of_the_release_tells_its_exports_from_the_users(run, page):
    shutil.copytree(RELEASED, "out", ignore=shutil.ignore_patterns(page), copy_function=shutil.copy)
    mine = ["spec_files/tbl-mine.csv", "spec_files/figure-7.png"]
    for name in mine:
        Path("out", name).write_text("Mine.")
    os.utime("out/spec_files/table-2.csv", (4e9, 4e9))
    assert "table-2.csv" in run(EXERCISE, "--edition", "student", status=2)
    os.utime("out/spec_files/table-2.csv", (1e9, 1e9))
    run(EXERCISE, "--edition", "student")
    assert visible() == {"spec.html", *mine}


def test_exports_that_lost_their_record_reach_no_student_unseen(run):
    for _ in range(2):
        run(OPEN, "--export", "csv")
        Path("out/.reportgen-spec_files.json").unlink()
    assert "tbl-answer.csv" in run(EXERCISE, "--edition", "student", status=2)
    run(EXERCISE, "--edition", "student", "--force")
    assert visible() == {"spec.html"}


def test_reports_of_other_levels_from_before_the_exercises_go(run):
    run(OPEN, "--each", "island", "--export", "csv")
    run(OPEN)
    run(OPEN, name="spec-other.yaml")
    for island in ("Dream", "Biscoe"):
        said = run(EXERCISE, "--each", f"island={island}", "--edition", "student")
        assert ("spec-Torgersen.html" in said) == (island == "Dream")
    pages = {"spec-Dream.html", "spec-Biscoe.html", "index.html"}
    assert visible() == {*pages, "spec-other.html", "spec-other.results.json"}


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("spec-solutions.yaml", EXERCISE, OPEN),
        ("spec-solutions.yaml", OPEN, EXERCISE),
        ("spec.yml", EXERCISE, OPEN),
    ],
)
def test_another_specs_files_named_as_solutions_stay(run, name, first, second):
    run(first, name=name)
    before = tree()["spec-solutions.html"]
    run(second, "--edition", "student")
    assert tree()["spec-solutions.html"] == before


def test_one_at_a_time_from_the_same_inputs_keeps_all(run):
    spec = EXERCISE + "  - scree\n"
    for options in (
        ["--edition", "solutions", "--export", "csv"],
        ["--edition", "student", "--format", "pdf", "--no-cache"],
        ["--edition", "student", "--export", "svg"],
        ["--edition", "solutions", "--format", "pdf", "--export", "svg"],
        ["--edition", "student", "--export", "csv"],
        [],
    ):
        assert "Removed" not in run(spec, *options)
    run(spec, "--format", "html,pdf", "--export", "csv,svg", "-o", "at-once")
    assert tree() == tree("at-once")


@pytest.mark.parametrize("change", ["data", "parameter", "theme", "figure"])
def test_any_input_that_changes_a_students_page_outdates_its_pdf(run, change):
    Path("theme").mkdir()
    Path("theme/main.html.j2").write_text("{% extends theme %}")
    spec = f"templates: theme\nparams: {{a: 1}}\n{EXERCISE}  - text: A {{{{ params.a }}}}.\n"
    spec += "  - scree: {labels: true}\n"
    run(spec, "--format", "pdf", "--edition", "student")
    edited = {"data": "penguins.csv", "theme": "theme/main.html.j2"}
    if change in edited:
        Path(edited[change]).write_text(Path(edited[change]).read_text() + "\n")
    spec = spec.replace("true", "false") if change == "figure" else spec
    run(spec, "--edition", "student", *(["-P", "a=2"] if change == "parameter" else []))
    assert visible() == {"spec.html"}


def test_an_edit_to_a_solution_outdates_only_the_solutions(run):
    run(EXERCISE, "--format", "html,pdf")
    run(EXERCISE.replace("pca.variance", "pca.loadings"), "--edition", "student")
    assert visible() == {"spec.html", "spec.pdf", "spec-solutions.results.json"}
    run(EXERCISE.replace(" pca]", " pca: {scale: false}]"), "--edition", "student")
    assert visible() == {"spec.html", "spec.pdf"}


def test_solutions_go_with_the_exercises_but_another_specs_report_stays(run):
    run(EXERCISE)
    run(OPEN)
    assert visible() == {"spec.html", "spec.results.json"}
    run(OPEN, name="spec-solutions.yaml")
    run(OPEN)
    assert {"spec-solutions.html", "spec-solutions.results.json"} < visible()


def test_an_export_that_has_become_an_input_stays(run):
    run(OPEN, "--export", "csv")
    run("data: out/spec_files/tbl-answer.csv\nreport: [table: data]")
    assert "spec_files/tbl-answer.csv" in visible()


@pytest.mark.parametrize("locked", ["spec.pdf", "spec.results.json"])
def test_a_file_that_is_open_elsewhere_stops_the_whole_build(run, monkeypatch, locked):
    run(OPEN, "--format", "html,pdf", "--export", "csv")
    before = tree(), Path("out/spec.html").stat().st_mtime_ns

    def refusing(operation):
        def attempt(*paths, **options):
            if any(Path(path).name == locked for path in paths):
                raise PermissionError(errno.EACCES, "Access is denied")
            return operation(*paths, **options)

        return attempt

    for name in ("replace", "rename", "unlink"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))
    said = run(EXERCISE, "--format", "html,pdf", status=2)
    assert (tree(), Path("out/spec.html").stat().st_mtime_ns) == before
    assert f"out/{locked}" in said
    assert "close the file" in said


def test_the_index_tells_that_no_report_was_built(run):
    run(OPEN, name="specs/a.yaml", source="specs")
    run("report: [absent]", name="specs/a.yaml", source="specs", status=2)
    assert "Not built" in Path("out/index.html").read_text()


@pytest.mark.parametrize(
    ("text", "status", "source"),
    [(FAILING, 1, None), ("report: [absent]", 2, None), (FAILING, 1, "specs")],
)
def test_a_build_without_an_index_removes_one_that_it_makes_untrue(run, text, status, source):
    run(OPEN, name="specs/a.yaml", source="specs")
    run(OPEN + "# The verdict stands.", name="specs/a.yaml")
    run(FAILING, name="unlisted.yaml", status=1)
    assert Path("out/index.html").exists()
    said = run(text, "--no-index", name="specs/a.yaml", source=source, status=status)
    assert not Path("out/index.html").exists()
    assert "Removed out/index.html" in said


@pytest.mark.parametrize("text", [FAILING, "report: [absent]"])
def test_so_does_a_build_from_python(run, text):
    run(OPEN, name="specs/a.yaml", source="specs")
    Path("specs/a.yaml").write_text(text)
    try:
        assert not reportgen.build("specs/a.yaml", output="out", formats="html", jobs=1).passed
    except reportgen.ReportError:
        assert "absent" in text
    assert not Path("out/index.html").exists()


def test_the_index_links_to_each_format_that_is_there(run):
    run(OPEN, "--format", "pdf", name="specs/a.yaml", source="specs")
    run(OPEN, name="specs/a.yaml", source="specs")
    assert all(f'"./a.{kind}"' in Path("out/index.html").read_text() for kind in ("html", "pdf"))
    run(EXERCISE, name="specs/a.yaml")
    assert not Path("out/index.html").exists()


def test_an_input_among_another_levels_exports_stays(run):
    run(OPEN, "--each", "island", "--export", "csv")
    kept = Path("out/spec-Dream_files/tbl-answer.csv")
    run(
        EXERCISE.replace(
            "missing: drop, pca]", f"missing: drop, pca, read: {{path: {kept}, name: b}}]"
        )
    )
    assert kept.exists()
    assert not Path("out/spec-Dream.html").exists()


def test_the_index_goes_with_the_reports_of_other_levels(run):
    run(OPEN, "--each", "island")
    assert Path("out/index.html").exists()
    run(EXERCISE)
    assert not Path("out/index.html").exists()
