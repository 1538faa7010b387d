import pytest

from reportgen._support.arrays import counting


@pytest.mark.parametrize("span", [(0, 0), (1, 1), (1, 1000), (1, 1001), (0, 2000), (998, 12_345)])
def test_counting(span):
    assert counting(*span).tolist() == [str(number) for number in range(*span)]
