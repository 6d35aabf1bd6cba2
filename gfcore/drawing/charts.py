"""Line charts, drawn with matplotlib, which is the `plot` extra."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gfcore.core.checks import import_extra
from gfcore.core.errors import ArgumentError
from gfcore.core.files import StrPath, write_atomically
from gfcore.drawing.picture import check_picture_path

PANEL_INCHES = 6, 4.2
MARKERS = "os^Dv<>PX*"
MOST_MARKERS = 12  # on a line, roughly


@dataclass(frozen=True)
class Chart:
    """Named lines over the same values of x. None leaves a gap in a line."""

    title: str
    x_label: str
    y_label: str
    x: list[float]
    lines: dict[str, list[float | None]]
    log_x: bool = False
    log_y: bool = False

    def __post_init__(self) -> None:
        for name, values in self.lines.items():
            if len(values) != len(self.x):
                raise ArgumentError(f"the line {name!r} has {len(values)} values for {len(self.x)} values of x")


def check_chart_path(path: StrPath) -> str:
    """Refuse a suffix, or a missing matplotlib, before the measuring is done. Returns the format."""
    import_extra("matplotlib", "plot")
    return check_picture_path(path).removeprefix(".")


def save_charts(charts: Sequence[Chart], path: StrPath) -> None:
    """Write the charts, two to a row, as one PNG or SVG. A line's name has the same colour in all of them."""
    kind = check_chart_path(path)
    if not charts:
        raise ArgumentError("there are no charts to save")
    columns, rows = min(len(charts), 2), (len(charts) + 1) // 2
    # A bare Figure needs no window system, and leaves pyplot's global state alone.
    figure = import_extra("matplotlib.figure", "plot").Figure(
        (PANEL_INCHES[0] * columns, PANEL_INCHES[1] * rows), layout="constrained"
    )
    names = list(dict.fromkeys(name for chart in charts for name in chart.lines))
    for place, chart in enumerate(charts, start=1):
        _plot(figure.add_subplot(rows, columns, place), chart, names)
    lines = {line.get_label(): line for axes in figure.axes for line in axes.lines}
    figure.legend(handles=list(lines.values()), loc="outside lower center", ncols=3 * columns, frameon=False)
    file = io.BytesIO()
    figure.savefig(file, format=kind, dpi=120)
    write_atomically(path, file.getvalue())


def _plot(axes: Any, chart: Chart, names: list[str]) -> None:
    for name, values in chart.lines.items():
        style = names.index(name) % len(MARKERS)
        marks = {"marker": MARKERS[style], "markersize": 4, "markevery": max(len(values) // MOST_MARKERS, 1)}
        axes.plot(chart.x, values, label=name, color=f"C{style}", alpha=0.85, **marks)
    axes.set(title=chart.title, xlabel=chart.x_label, ylabel=chart.y_label)
    axes.set(xscale="log" if chart.log_x else "linear", yscale="log" if chart.log_y else "linear")
    if all(isinstance(value, int | None) for values in chart.lines.values() for value in values) and not chart.log_y:
        axes.locator_params("y", integer=True, min_n_ticks=1)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
