"""Formulas, tables, comments and front matter, as authors type them."""

import html
import random
import re

import pytest

import reportgen
from reportgen.document import Prose
from reportgen.prose import markdown

SUM = "a\n+ b\n- c\n=\n> d\n1. e"
DISPLAYS = [
    f"$$\n{SUM}\n$$",
    f"$${SUM}$$",
    f"\\[\n{SUM}\n\\]",
    f"\\begin{{equation}}\n{SUM}\n\\end{{equation}}",
]
CONTAINERS = {
    "nothing": ("", "", []),
    "list": ("- ", "  ", ["bullet_list"]),
    "numbered list": ("1. ", "   ", ["ordered_list"]),
    "list, not indented": ("1. ", "", ["ordered_list"]),
    "quote": ("> ", "> ", ["blockquote"]),
    "list in a quote": ("> - ", ">   ", ["blockquote", "bullet_list"]),
}


def blocks(source):
    opened = [token.type.removesuffix("_open") for token in markdown.parse(Prose(source))]
    return [kind for kind in opened if re.fullmatch(r"\w+_list|blockquote|heading|table", kind)]


def formulas(source):
    prose = Prose(source)
    found = (markdown.formula(token, prose) for token, _ in markdown.everything(prose))
    return [" ".join(re.sub(r"\\(begin|end)\{equation\}", "", f.tex).split()) for f in found if f]


def rows(source):
    table = []
    for token in markdown.parse(Prose(source)):
        if token.type == "tr_open":
            table.append([])
        elif token.type == "inline" and table:
            table[-1].append("".join(part.content for part in token.children))
    return table


@pytest.fixture
def page(folder):
    """The text of the HTML that a Markdown file gives, line by line."""

    def build(text, block="include: notes.md"):
        (folder / "notes.md").write_text(text, encoding="utf-8")
        (folder / "spec.yaml").write_text(f"report:\n- {block}\n")
        reportgen.build("spec.yaml", output=folder, formats="html")
        content = (folder / "spec.html").read_text("utf-8")
        assert not any(b"secret" in file.read_bytes() for file in folder.glob("spec.[hr]*"))
        body = content[content.index("<main") : content.index('<div class="provenance')]
        return html.unescape(body.partition("</header>")[2] or body)

    return build


def words(text):
    return " ".join(re.sub("<[^>]+>", "", text).split())


@pytest.mark.parametrize("display", DISPLAYS)
@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("around", ["Sum\n%s\nends.", "Sum %s, ends.", "%s, ends.", "%s"])
def test_no_line_of_a_display_starts_a_block(display, container, around):
    first, later, expected = CONTAINERS[container]
    if container == "list, not indented" and around.startswith("Sum "):
        later = "   "
    source = first + (around % display).replace("\n", "\n" + later)
    assert blocks(source) == expected
    assert formulas(source) == ["a + b - c = > d 1. e"]


@pytest.mark.parametrize(
    ("source", "expected_blocks", "expected_formulas"),
    [
        ("So $a\n+ b$ holds.", [], ["a + b"]),
        ("So \\(a\n- b\\) holds.", [], ["a - b"]),
        ("So\n$$\na\n\n+ b\n$$", [], ["a + b"]),
        ("$$\na\n$$, so\n\n- b\n\n$$\nc\n$$", ["bullet_list"], ["a", "c"]),
        ("So\n$$\na\n+ b\n$$\n- c", ["bullet_list"], ["a + b"]),
        ("$$a$$\n2. b", ["ordered_list"], ["a"]),
        ("| a |\n|---|\n| b |\n$$\nc\n+ d\n$$", ["table"], ["c + d"]),
        ("> So\n$$\na\n+ b\n$$", ["blockquote"], ["a + b"]),
        ("- cheap: $$\n- dear: $$", ["bullet_list"], []),
        ("Cost ($)\n- price ($)", ["bullet_list"], []),
        ("Type `$$` and\n- then `$$`", ["bullet_list"], []),
        ("It costs $$.\n\n# More\n\n$$a$$", ["heading"], ["a"]),
        ("a[^1]\n\n[^1]: So\n    $$\n    b\n    + c\n    $$", [], ["b + c"]),
        (r"So $\text{if $x>0$}$.", [], [r"\text{if $x>0$}"]),
        (r"So $\alpha$$\beta$ and $a$$b$.", [], [r"\alpha", r"\beta", "a", "b"]),
        (r"A 2$\times$2 table, $\pm$1.96 or 5$\%$.", [], [r"\times", r"\pm", r"\%"]),
        ("10$^3$ cells of H2$_{a}$", [], ["^3", "_{a}"]),
        ("p$<$0.05 and p$<$0.01", [], ["<", "<"]),
        (r"$5 and $10, $5-$10, \$3 or \$4", [], []),
        (r"$2\times$2, $p<$0.05 and $n=$30", [], [r"2\times", "p<", "n="]),
        ("It costs $5 ($x$ each), or $6. The price ($) is $2(y)$.", [], ["x", "2(y)"]),
        ("_5$_ or _10$_, 5$<10$", [], []),
        (r"From $5 to $10, $a = \$5$.", [], [r"a = \$5"]),
    ],
)
def test_where_a_formula_ends(source, expected_blocks, expected_formulas):
    assert (blocks(source), formulas(source)) == (expected_blocks, expected_formulas)


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        ("| $|x|$ | $P(A|B)$ | c |", ["|x|", "P(A|B)", "c"]),
        ("|$|x|$|b|c|", ["|x|", "b", "c"]),
        (r"| $\|x\|$ | \(a|b\) | $$|c|$$ |", [r"\|x\|", "a|b", "|c|"]),
        (r"| `a | b` | `a \| b` | a \| b |", ["a | b"] * 3),
        ("| Cost ($) | Price ($) | $|x|$ |", ["Cost ($)", "Price ($)", "|x|"]),
        ("|US$|CA$|$5|", ["US$", "CA$", "$5"]),
        ("| $$ | $$ | ` |", ["$$", "$$", "`"]),
        ("| $|x|$ |", ["|x|", "", ""]),
        ("| a | b | c | |", ["a", "b", "c"]),
    ],
)
@pytest.mark.parametrize(("first", "later"), [("", ""), ("> ", "> "), ("- ", "  ")])
def test_which_bars_end_a_cell(row, cells, first, later):
    header = row if all(cells) and not row.endswith("| |") else "| a | b | c |"
    source = f"{first}{header}\n{later}|---|:-:|--:|\n{later}{row}"
    assert rows(source)[1:] == [cells]
    markdown.check(Prose(source))


def test_a_header_that_does_not_match_its_rule_is_refused():
    with pytest.raises(reportgen.ReportError, match="differ in their number of cells"):
        markdown.check(Prose("| a | b | c |\n|---|---|\n| 1 | 2 | 3 |"))


def test_a_row_in_a_footnote_is_checked_too():
    with pytest.raises(reportgen.ReportError, match="more cells"):
        markdown.check(Prose("a[^1]\n\n[^1]: So\n\n    | a |\n    |---|\n    | 1 | 2 |"))


def test_a_row_keeps_all_its_words_or_is_refused():
    choose, refused = random.Random(0), 0
    signs = ["|", " | ", " ", "$", "`", "\\|", "\\\\", "$$", "- ", "\t"]
    for _ in range(1500):
        row = "".join(f"{choose.choice(signs)}w{n}w{choose.choice(signs)}" for n in range(4))
        prose = Prose(f"| a | b |\n|---|---|\n{row}")
        tokens = [token for token, _ in markdown.everything(prose)]
        if any("fault" in token.meta for token in tokens):
            refused += 1
        else:
            assert len(re.findall(r"w\dw", "".join(each.content for each in tokens))) == 4, row
    assert 0 < refused < 1000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a <!-- secret --> b", "a b"),
        ("a <!-- secret\n\n# secret\n\n```\nsecret --> b", "a b"),
        ("<!-- {{ secret }} $\\secret$ \\cite{x} @fig-secret [^secret] -->\nb", "b"),
        ("<!--\n```\nsecret\n```-->\n`a` <!-- `secret -->", "a"),
        ("- a ` b\n- c <!-- secret --> `d`", "a ` b c d"),
        ("- a\n\n    <!-- secret -->\n\n    b", "a b"),
        ("| a |\n|---|\n<!-- | secret | -->\n| b <!-- secret | --> |", "a b"),
        ("a^[b <!-- secret -->]", "a1 b ↑"),
        ("$$\na <!-- secret -->\n$$", ""),
    ],
)
def test_a_comment_reaches_no_output(page, text, expected):
    assert words(page(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "`<!-- a -->`",
        "`` ` <!-- a --> ``",
        "```html\n\n<!-- a -->\n```",
        "- ~~~\n  <!-- a -->\n  ~~~",
        "b\n\n    <!-- a -->",
        "\\<!-- a -->",
        '{{ "<!-- a -->" }}',
    ],
)
def test_a_comment_in_code_stays(folder, text):
    (folder / "notes.md").write_text(text + "\n\n<!-- secret -->")
    reportgen.build({"report": [{"include": "notes.md"}]}, output=folder, formats="html")
    content = (folder / "report.html").read_text("utf-8")
    assert "&lt;!-- a --&gt;" in content
    assert "secret" not in content


def test_a_comment_splits_no_list_unless_it_is_there_for_that(page):
    assert page("1. a\n<!-- secret -->\n1. b").count("<ol>") == 1
    assert page("1. a\n\n<!-- -->\n\n1. b").count("<ol>") == 2
    assert "<br" not in page("a <!-- secret --> \nb")


def test_a_comment_is_in_no_echo_and_no_alt_text(page, folder):
    (folder / "a.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    text = page("", "image: {path: a.svg, caption: 'Bill<!-- secret -->', echo: true}")
    assert 'alt="Bill"' in text


@pytest.mark.parametrize(
    "header",
    [
        "---\ntitle: secret\n---",
        "\ufeff---\r\n# secret\r\noutput:\r\n  pdf: {{ secret }}\r\n\r\ntags: [a]\r\n...",
        '+++\ntitle = "secret"\n+++',
        "---\n---",
    ],
)
def test_front_matter_is_left_out(page, header):
    text = page(f"{header}\n# Opening\nText.\n\n---\n\nMore.")
    assert (words(text), text.count("<hr")) == ("1 Opening Text. More.", 1)


def test_a_rule_at_the_top_is_no_front_matter(page):
    assert words(page("---\n\nNote: this stays.\n\n---\nEnd.")) == "Note: this stays. End."


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ("$\\lamda$", "lamda"),
        ("{{ nonesuch }}", "nonesuch"),
        ("@fig-none", "fig-none"),
        ("| a | b | c |", "this row has more cells than the table's 2"),
        ("<!-- a", "this comment has no clear end"),
    ],
)
def test_an_error_keeps_its_line(page, last, message):
    lines = "---\na: b\n---\n<!--\n\n-->\nc <!--\n--> {{ 1 +\n2 }}\n\n$$\nd\n$$ {#eq-d}\n\n"
    lines += "| a | b |\n|---|---|\n<!-- e -->\n"
    with pytest.raises(reportgen.ReportError) as error:
        page(lines + last)
    assert re.fullmatch(rf"notes.md:18: .*{message}.*", str(error.value))
