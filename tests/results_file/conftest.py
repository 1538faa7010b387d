import pytest

from reportgen.building.inputs import run_for
from reportgen.results_file.writing import results_json


@pytest.fixture
def stored(folder):
    """Writes the results file of a spec, and gives its path."""

    def write(name, spec, data=None):
        path = folder / f"{name}.results.json"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(results_json(run_for(spec, data, None)))
        return path

    return write
