import html
import re

from ruamel.yaml import YAML

import reportgen
from reportgen._support.resources import shipped
from reportgen.registry import block_kinds, is_built_in

GALLERY = shipped("analyses") / "gallery.yaml"


def test_it_shows_every_block_with_its_yaml(folder):
    assert "url" not in YAML(typ="safe").load(GALLERY)["data"]
    assert reportgen.build(GALLERY, formats="html", edition="solutions").passed
    page = (folder / "gallery-solutions.html").read_text("utf-8")
    listings = re.findall(r"<pre\b.*?</pre>", page, re.DOTALL)
    texts = [html.unescape(re.sub(r"<[^>]+>", "", listing)) for listing in listings]
    shown = {found[1] for text in texts if (found := re.match(r"- (\w+)", text))}
    assert shown == {name for name, model in block_kinds().items() if is_built_in(model)}
