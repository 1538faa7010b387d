import pytest

from reportgen.engine.results_file import results_json
from reportgen.inputs import run_for


@pytest.fixture
def stored(folder):
    """Writes the results file of a spec, and gives its path."""

    def write(name, spec, data=None):
        path = folder / f"{name}.results.json"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(results_json(run_for(spec, data, None)))
        return path

    return write
