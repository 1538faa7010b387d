"""`python -m reportgen.reference docs/reference` writes the reference pages."""

import sys
from pathlib import Path

from reportgen.reference.pages import pages

if len(sys.argv) != 2:
    sys.exit("Name the folder to write to: python -m reportgen.reference docs/reference")
folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
for name, text in pages().items():
    (folder / name).write_text(text, encoding="utf-8", newline="\n")
