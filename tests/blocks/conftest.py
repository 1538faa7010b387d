import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

import reportgen
from reportgen.building.inputs import plan_for
from reportgen.engine.run import Run
from reportgen.plots.canvas import Canvas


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
        figure = Canvas(node.width, node.height)
        figure.set_dpi(288)
        FigureCanvasAgg(figure)
        node.draw(figure)
        return figure

    return draw


@pytest.fixture
def results(folder):
    return reportgen.run({"data": "penguins.csv", "steps": ["missing", "pca", {"reconstruct": 2}]})
