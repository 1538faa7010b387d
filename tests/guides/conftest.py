"""Runs the guides as a reader would: writes their files, then runs their commands in order.

A fenced block whose info string ends in a file's name is that file. In a `console` block, a line
that starts with `$ ` is a command, which must exit 0 unless it ends in `# exits N`; the lines under
it must appear in what it prints. `serve` and programs other than reportgen are passed over.
"""

import re
import shlex
from pathlib import Path

import pytest

GUIDES = Path(__file__).parents[2] / "docs" / "guides"


@pytest.fixture
def follow(cli, folder):
    def run(guide, before_command=lambda command: None):
        text, commands = (GUIDES / guide).read_text("utf-8"), 0
        for _, info, body in re.findall(
            r"^(`{3,})(.*?)\n(.*?)^\1$", text, re.MULTILINE | re.DOTALL
        ):
            language, _, name = info.partition(" ")
            if name:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_text(body, "utf-8")
            for entry in (
                re.split(r"^\$ ", body, flags=re.MULTILINE)[1:] if language == "console" else ()
            ):
                command, *printed = entry.splitlines()
                before_command(command)
                program, *arguments = shlex.split(command, comments=True)
                if program == "reportgen" and arguments[0] != "serve":
                    result, commands = cli(*arguments), commands + 1
                    code = re.search(r"# exits (\d)", command)
                    assert result.exit_code == int(code[1] if code else 0), result.output
                    for line in printed:
                        assert line.strip(" …") in result.output
        assert commands

    return run
