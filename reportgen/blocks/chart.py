from reportgen.blocks.charting.options import ChartOptions
from reportgen.document import Shown
from reportgen.errors import ReportError
from reportgen.kinds import Context


class Chart(ChartOptions):
    """Points, lines, bars, boxes, a histogram or a heat map of any result."""

    kind = "chart"
    main = "result"
    example = (
        "chart: {result: data, type: scatter, x: body_mass_g, y: bill_depth_mm, color: species}"
    )

    def show(self, source: None, context: Context) -> Shown:
        from reportgen.blocks.charting import content, download, drawing, heat, words
        from reportgen.blocks.charting.columns import ChartSource
        from reportgen.blocks.charting.layout import ChartLayout

        columns = ChartSource(self.result, context)
        if not len(columns.table.labels):
            raise ReportError(f"{self.result} has no rows to draw.", option="result")
        content.require_listed_groups(self, columns)
        if self.type == "heatmap":
            return heat.heat_map(self, columns)
        found = content.gather(self, columns)
        layout = ChartLayout(found)
        width, height = layout.size
        return self.figure(
            drawing.drawing(layout),
            words.caption(found),
            words.alt(found),
            height=height,
            width=width,
            note=words.notes(found, layout.boxes_have_all_points),
            data=download.numbers(found),
        )
