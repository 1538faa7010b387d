"""The ways to cite a work."""

import pytest

WORKS = """
@article{a, author = {Oak, E.}, title = {Axes}, year = 2017}
@article{b, author = {Elm, F.}, title = {Planes}, year = 2002}
@misc{https://doi.org/10.5281/z.1, author = {Ash, G.}, title = {Data}, year = 2020}
"""


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("Oak says so [-@a].", "Oak says so (2017)."),
        ("[see -@a, p. 4; @b]", "(see 2017, p. 4; Elm 2002)"),
        ("Oak -@a", "Oak (2017)"),
        ("@a [p. 4] agrees", "Oak (2017, p. 4) agrees"),
        ("@a\\n[p. 4; see also @b]", "Oak (2017, p. 4; see also Elm 2002)"),
        ("@a [@b]", "Oak (2017) (Elm 2002)"),
        ("@a [site](https://a.org)", "Oak (2017) site"),
        ("[@a;@b] [@a, @b]", "(Oak 2017; Elm 2002) (Oak 2017, Elm 2002)"),
        ("[*cf.* @a, in @sec-a]", "(cf. Oak 2017, in Section 1)"),
        ("[@{https://doi.org/10.5281/z.1}]", "(Ash 2020)"),
        ("@sec-a [left] [@sec-a]", "Section 1 [left] [Section 1]"),
        ("@a/@b, post-@a", "Oak (2017)/Elm (2002), post-Oak (2017)"),
        ("https://medium.com/@name/post", "https://medium.com/@name/post"),
        ("[at mastodon.social/@a]", "[at mastodon.social/@a]"),
        ("https://a.org/?user=@name", "https://a.org/?user=@name"),
        ("[type `x @a`]", "[type x @a]"),
    ],
)
def test_a_citation_reads(build, folder, typed, printed):
    (folder / "works.bib").write_text(WORKS)
    spec = f'bibliography: works.bib\nreport:\n- text: "# A {{#sec-a}}\\nFrom {typed} to."'
    assert f"From {printed} to." in build(spec).words


def test_without_a_bibliography_a_name_keeps_its_brackets(build):
    assert "Ask -@bob [room 4]." in build("report:\n- text: Ask -@bob [room 4].").words
