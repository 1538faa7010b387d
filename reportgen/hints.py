"""Types for the annotations of steps, blocks and the engine, which must load without numpy.

Only a type checker sees the real ones. At run time each is `Any`, so a method that needs the class
itself imports it from its home.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reportgen._support.arrays import Floats, Integers, Labels, Mask
    from reportgen.columns import Annotation, Categories
    from reportgen.dataset import Dataset, Treatment
    from reportgen.matrix.block import RowBlock
    from reportgen.plots.curves import CurvePanel
    from reportgen.plots.maps import Arrows, Landmarks, Map
    from reportgen.plots.points import Colouring, Points, Shaping, SizeKey
    from reportgen.results.analysis import Analysis, Pca
    from reportgen.results.associations import Associations, Pair
    from reportgen.results.axes import Evidence
    from reportgen.results.bootstrap import Stability
    from reportgen.results.clusters import Clustered
    from reportgen.results.correspondence import Ca
    from reportgen.results.groups import Mfa
    from reportgen.results.mixed import Mixed
    from reportgen.results.outliers import Outliers
    from reportgen.results.positions import Positions
    from reportgen.results.power import PowerRun
    from reportgen.results.projection import Projection
    from reportgen.results.reconstruction import Reconstruction
    from reportgen.results.retention import Retention
    from reportgen.results.rotation import Rotation
    from reportgen.table import HasTables, Table
else:

    def __getattr__(name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return Any
