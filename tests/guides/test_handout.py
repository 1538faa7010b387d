import html
import re
import shutil

from pypdf import PdfReader

ANSWERS = ["11.7 s", "swamp", "reward strength", "74.7%", "49.9%", "Eckart", "Exactly four"]


def words(file):
    if file.suffix == ".pdf":
        return " ".join(" ".join(page.extract_text() for page in PdfReader(file).pages).split())
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", file.read_text("utf-8"))).split())


def test_the_guide_gives_a_sheet_and_its_solutions(follow, folder, shared):
    shutil.copy(shared / "data" / "tables" / "decathlon.csv", folder)
    follow("handout.md")
    students = sorted((folder / "students").iterdir())
    assert [file.name for file in students] == ["handout.html", "handout.pdf"]
    for file in students:
        sheet = words(file)
        solved = words(folder / "staff" / f"handout-solutions{file.suffix}")
        for text in (sheet, solved):
            assert re.findall(r"Exercise (\d)", text) == list("123456")
            for shown in ("41 performances", "(Jolliffe 2002)", "2nd edition", "Javelin"):
                assert shown in text
        for answer in [*ANSWERS, "confounded"]:
            assert answer in solved
            assert answer not in sheet
    assert "--brand: #7a1f5c" in students[0].read_text("utf-8")
    assert "-0.96" in (folder / "staff" / "handout-solutions.html").read_text("utf-8")
