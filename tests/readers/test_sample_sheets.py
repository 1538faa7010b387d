import pytest

from reportgen.errors import ReportError

LANES = "sample,lane,diet,mass\nS1,1,fat,20\nS1,2,,20\nS10,1,lean,31\nS10,2,lean,31\n"


@pytest.fixture
def join(read, tmp_path):
    def join(first, second, sheet, **options):
        (path := tmp_path / "sheet.csv").write_text(sheet)
        counts = f"gene,{first},{second}\ng,1,2\nh,5,3\n"
        return read(counts, transpose=True, metadata=path, **options)

    return join


@pytest.mark.parametrize(
    "form",
    ["/runs/{}.bam", "{}.sorted.bam", r"C:\runs\{}.raw", "out/{}/hits.bam", "a/{}_Aligned.out.bam"],
)
def test_paths_are_joined_by_the_sample_in_them(form, join, read):
    data = join(form.format("S10"), form.format("S1"), "diet,sample\nfat,S1\nlean,S10\n")
    assert (list(data.individuals), data.texts("diet")) == (["S10", "S1"], ["lean", "fat"])
    assert f"'{form.format('S10')}' is 'S10'" in read.notes[0]


def test_the_longest_name_wins_and_an_exact_one_before_all(join):
    data = join("x/S1_2.bam", "x/S1.bam", "sample,diet\nS1,fat\nS1_2,lean\n")
    assert data.texts("diet") == ["lean", "fat"]
    data = join("A.bam", "B.bam", "sample,file\nA,B.bam\nB,A.bam\n")
    assert (list(data.individuals), data.texts("sample")) == (["A.bam", "B.bam"], ["B", "A"])


@pytest.mark.parametrize("labels", [("a/S1.bam", "b/S1.bam"), ("S1", "S2_1"), ("S1", "S22.bam")])
def test_a_doubtful_label_is_not_guessed(labels, join):
    with pytest.raises(ReportError, match="lacks"):
        join(*labels, "sample,diet\nS1,fat\nS2,lean\n")


def test_lanes_keep_what_agrees(join, read):
    data = join("S10", "S1", LANES)
    assert (list(data.annotations), data.texts("diet")) == (["diet", "mass"], ["lean", "fat"])
    assert data.numbers("mass").tolist() == [31, 20]
    assert "what differs between them: lane" in read.notes[0]


def test_a_column_that_is_asked_for_must_agree(join):
    with pytest.raises(ReportError, match=r"line 2 and line 3: both describe 'S1'.*'lane'"):
        join("S10", "S1", LANES, categorical="lane")
