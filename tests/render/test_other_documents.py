"""A program that calls reportgen may print documents of its own with WeasyPrint."""

import os
import subprocess
import sys

# In a new process, since the first build in this one would already have left its marks.
PROGRAM = r'''
import logging, os, threading
import weasyprint
import reportgen

SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99"><text y="20">AV fit</text>
<defs><circle id="c" r="3"/></defs>
<use href="#c" x="9" y="40"/><use href="#c" x="30" y="40"/></svg>"""
PAGE = f"""<p>Text</p>{SVG}<img src="data:image/png,broken">
<img src="data:image/svg+xml,<svg/>" data-height="tall" style="display: block">"""
heard = []
handler = logging.Handler()
handler.emit = lambda record: heard.append(record.getMessage()[:20])
logging.getLogger().addHandler(handler)

def own():
    heard.clear()
    content = weasyprint.HTML(string=PAGE).write_pdf()
    return content, list(heard), os.environ.get("SOURCE_DATE_EPOCH")

def parts():
    owners = [weasyprint.layout.block, weasyprint.svg.SVG, weasyprint.pdf.fonts]
    return [dict(vars(owner)) for owner in owners], set(vars(weasyprint.LOGGER))

before, untouched, during = own(), parts(), []
assert before[1], "WeasyPrint should have logged the broken image"

class Meanwhile(weasyprint.HTML):
    def write_pdf(self, *arguments, **options):
        if threading.current_thread() is threading.main_thread():
            thread = threading.Thread(target=lambda: during.append(own()))
            thread.start()
            thread.join()
        return super().write_pdf(*arguments, **options)

usual, weasyprint.HTML = weasyprint.HTML, Meanwhile
reportgen.build({"report": [{"text": "Ours"}]}, output="out", formats="pdf")
weasyprint.HTML = usual
assert during == [before], "it differs during a build"
assert own() == before, "it differs after a build"
assert parts() == untouched
'''


def test_a_callers_document_is_the_same_during_and_after_a_build(folder):
    environment = os.environ | {"SOURCE_DATE_EPOCH": "1700000000"}
    command = [sys.executable, "-c", PROGRAM]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_a_missing_letter_is_noticed_though_the_caller_silenced_weasyprint(build, caplog):
    caplog.set_level("CRITICAL", logger="weasyprint")
    assert "U+10FFF0" in build("title: a \U0010fff0", "pdf").report.notices[0].message
