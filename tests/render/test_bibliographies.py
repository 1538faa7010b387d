"""Entries in the forms that Zotero, Better BibTeX and Crossref write."""

import html
import random
import re

import pytest

from reportgen.errors import ReportError
from reportgen.prose import bibliography

OAK = "@article{a, author = {Oak, E.}, title = {Axes}, journal = {Notes}, year = 2017}\n"


@pytest.fixture
def listed(build, folder):
    """The HTML of the entry `a` in the list of references."""

    def entry(works):
        (folder / "works.bib").write_text(works, encoding="utf-8")
        page = build("bibliography: works.bib\nreport: [text: See @a.]").html
        return re.search(r'<p id="work:a">(.*?)</p>', page, re.DOTALL)[1]

    return entry


def words(entry):
    return html.unescape(re.sub("<[^>]+>", "", entry))


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        (r"p {\textless} 0.05, n \textgreater{} 20", "p &lt; 0.05, n &gt; 20"),
        (r"{$<$}5 and $\geq$10 at 4$^\circ$C", "&lt;5 and ≥10 at 4°C"),
        (r"Use \texttt{R CMD --as-cran}", "Use <code>R CMD --as-cran</code>"),
        (r"A \textbar{} B {\textbackslash}n {\textasciitilde}5", r"A | B \n ~5"),
        (r"\mkbibemph{Homo} {\it sapiens} \mkbibquote{x}", "<em>Homo</em> <em>sapiens</em> “x”"),
        (
            r"CO\textsubscript{2}, {$^{13}$}C, $\chi^2$",
            "CO<sub>2</sub>, <sup>13</sup>C, χ<sup>2</sup>",
        ),
        ("<i>E. coli</i> <scp>DNA</scp> &amp;amp; x", "<em>E. coli</em> DNA &amp; x"),
        (r"{\textless}i{\textgreater}E{\textless}/i{\textgreater}", "<em>E</em>"),
        (r"$\less$sub$\greater$2$\less$/sub$\greater$", "<sub>2</sub>"),
        ("a<b and c>d <i>e", "a&lt;b and c&gt;d &lt;i&gt;e"),
        ('<script>x</script><i onclick="y">z</i>', "x<em>z</em>"),
        ("$5 to $10, 3% of ~20 C# R&D a_b", "$5 to $10, 3% of ~20 C# R&amp;D a_b"),
        (r"\{\vphantom\}{{GaN}}\vphantom\{\}", "{GaN}"),
        (r"\pkg{ade4} in {\LaTeX} and \nonesuch", r"ade4 in LaTeX and \nonesuch"),
        (r"{\'\i}{\c c}\v{S}\"o{\ss}\o{} 1--2~x {\cyrchar\CYRD}", "íçŠößø 1–2 x Д"),
        (r"At \url{https://a.org/~b_c--d}", "At https://a.org/~b_c--d"),
        (r"$$\ell _1$$ and \(k\)-means", "ℓ<sub>1</sub> and k-means"),
        (r"$p \gg n$, $n \log n$, $\Delta t$, $\|x\|$", "p ≫ n, n log n, Δt, ‖x‖"),
        (r"TNF-{\textalpha} \textcolor{red}{in} $\binom{n}{k}$", "TNF-α in C(n, k)"),
        (r"\input{notes} \frac{1}{n+1}", "notes 1/(n+1)"),
    ],
)
def test_a_title_keeps_its_text(listed, typed, printed):
    assert f"(2017). {printed}. <em>Notes" in listed(OAK.replace("Axes", typed))


def test_no_word_vanishes_from_any_mix_of_signs(folder):
    choose = random.Random(0)
    signs = [
        *"$^_~%&#<>[]",
        r"\texttt",
        r"\emph",
        r"\odd",
        r"\frac",
        r"\href",
        "\\\\",
        "{}",
        "</i>",
    ]
    for _ in range(300):
        parts = [f"{choose.choice(signs)} {choose.choice(signs)} ..({n}w)" for n in range(4)]
        (folder / "a.bib").write_text(OAK.replace("Axes", " ".join(parts)))
        title = bibliography.cited(bibliography.read(folder / "a.bib"), ["a"])["a"].title
        assert re.findall(r"\dw", title) == ["0w", "1w", "2w", "3w"], parts


@pytest.mark.parametrize(
    ("fields", "printed"),
    [
        ("edition = {Second edition}", "Axes, Second edition."),
        ("edition = {2nd ed.}", "Axes, 2nd ed."),
        ("edition = {3. Aufl.}, publisher = {Ash}", "Axes, 3. Aufl., Ash."),
        ("edition = {2nd}", "Axes, 2nd edition."),
        ("subtitle = {Why?}", "Axes: Why?"),
        ("month = June, url = {http://a.org}, URL = {http://b.org}", "Axes. http://a.org"),
        ("% note = {x,\n publisher = {Ash}", "Axes, Ash."),
        (r"howpublished = {\href{https://a.org/b\_c}{Site}}", "Axes, Site. https://a.org/b_c"),
        (r"howpublished = {\url{https://a.org}}", "Axes, https://a.org."),
        (r"doi = {10.1/a\_b{\textless}1}", "Axes. https://doi.org/10.1/a_b<1"),
        ("eprint = {1404.1100}, eprinttype = {arXiv}", "Axes. https://arxiv.org/abs/1404.1100"),
    ],
)
def test_the_details_of_a_book(listed, fields, printed):
    entry = listed(
        f"@book{{a, author = {{Oak, E.}}, title = {{Axes}}, date = {{2017-06}},\n{fields}}}"
    )
    assert words(entry) == f"Oak, E. (2017). {printed}"


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("family=Maaten, given=Laurens, prefix=van der, useprefix=true", "van der Maaten, L."),
        ("family=Hakim, given=Tawfiq, prefix=al- and Oak, JD", "al-Hakim, T. and Oak, J. D."),
        (r"{\noopsort{gogh}}van Gogh, {\relax Vi}ncent", "van Gogh, V."),
        ("{Oak, Elm and Sons} and others", "Oak, Elm and Sons et al."),
        ("A. Oak, B. Elm, C. Ash, D. Fir", "A. Oak, B. Elm, C. Ash, D. Fir"),
        ("Oak, E.}, author = {Elm, F.", "Oak, E. and Elm, F."),
    ],
)
def test_a_name_reads(listed, typed, printed):
    assert words(listed(OAK.replace("Oak, E.", typed))).startswith(f"{printed} (2017)")


FAULTY = [
    ("@book{b, title = {Never closed, year = 2000\n", "this is not valid BibTeX"),
    ("@book{b, title = {A} year = 2000}\n", "this is not valid BibTeX"),
    ("@article{b, journal = jss}\n", "the journal of 'b' is jss, which no @string defines"),
    ("@book{b, title = {A}} @book{B, title = {Z}}\n", "the key 'B' is also used on line 2"),
]


@pytest.mark.parametrize(
    "other",
    [
        *(entry for entry, _ in FAULTY),
        "@book{b, author = {family=Gogh, given=Vincent, prefix=van, useprefix=true}}\n",
        "% Ask me@a.org\n@book{, title = {No key}}\n@Comment{jabref-meta: a;}\n",
        "@book{b, note = {Cite as\n@book{a, title = {Other}}}}\n",
        OAK,
    ],
)
def test_an_entry_that_is_not_cited_stops_nothing(listed, other):
    assert words(listed(other + OAK)) == "Oak, E. (2017). Axes. Notes."


@pytest.mark.parametrize(("entry", "message"), FAULTY)
def test_a_fault_in_a_cited_entry_is_reported_on_its_line(cli, folder, entry, message):
    (folder / "works.bib").write_text(OAK + entry)
    (folder / "spec.yaml").write_text("bibliography: works.bib\nreport: [text: See @b.]")
    assert f"works.bib:2: {message}" in " ".join(cli("validate", "spec.yaml").output.split())


def test_a_file_that_is_not_bibtex_is_named(folder):
    (folder / "works.ris").write_text("TY  - JOUR\nAU  - Oak, E.\nER  -\n")
    with pytest.raises(ReportError, match="holds no BibTeX entry"):
        bibliography.read(folder / "works.ris")
