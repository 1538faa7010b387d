import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import reportgen
from reportgen.engine.run import Run
from reportgen.inputs import plan_for


@pytest.fixture
def nodes(folder):
    """The nodes that one block shows, by default of the penguins' PCA."""

    def show(block, steps=("missing", "pca"), data="penguins.csv"):
        plan = plan_for({"steps": list(steps), "report": [block]}, data, None)
        return Run(plan).compose(plan.blocks)

    return show


@pytest.fixture
def drawn(nodes):
    """The matplotlib figure of a block's first node."""

    def draw(block, **options):
        node = nodes(block, **options)[0]
        figure = Figure((node.width / 72, node.height / 72), dpi=288)
        FigureCanvasAgg(figure)
        node.draw(figure)
        return figure

    return draw


@pytest.fixture
def results(folder):
    return reportgen.run({"data": "penguins.csv", "steps": ["missing", "pca", {"reconstruct": 2}]})
