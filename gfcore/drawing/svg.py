"""Shapes as SVG."""

import base64
import io
from collections.abc import Iterable, Sequence
from html import escape

from PIL import Image

from gfcore.drawing.palette import Colour
from gfcore.drawing.shapes import Bitmap, Box, Disc, Label, Line, Polygon, Shape
from gfcore.levels import Point
from gfcore_ext.core.constants import ARENA_HEIGHT, ARENA_WIDTH

CANVAS = (
    f'viewBox="0 0 {ARENA_WIDTH} {ARENA_HEIGHT}" stroke-linejoin="round" stroke-linecap="round" '
    'font-family="Helvetica, Arial, sans-serif" font-weight="600"'
)


def to_svg(shapes: Iterable[Shape], size: tuple[int, int]) -> str:
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}" {CANVAS}>'
    return f"{opening}\n{elements(shapes)}\n</svg>\n"


def elements(shapes: Iterable[Shape]) -> str:
    return "\n".join(map(_element, shapes))


def _element(shape: Shape) -> str:
    match shape:
        case Box(x, y, width, height, fill):
            box = f'x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}"'
            return f'<rect {box} shape-rendering="crispEdges" {_paint("fill", fill)}/>'  # or touching boxes show a seam
        case Polygon(corners, fill):
            return f'<polygon points="{_points(corners)}" {_paint("fill", fill)}/>'
        case Disc((x, y), radius, fill):
            return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:g}" {_paint("fill", fill)}/>'
        case Line(points, width, colour):
            stroke = f'stroke-width="{width:g}" {_paint("stroke", colour)}'
            return f'<polyline points="{_points(points)}" fill="none" {stroke}/>'
        case Label((x, y), text, size, colour, anchor):
            style = f'font-size="{size:g}" text-anchor="{anchor}" {_paint("fill", colour)}'
            return f'<text x="{x:.1f}" y="{y:.1f}" dy="0.35em" {style}>{escape(text)}</text>'
        case Bitmap(x, y, width, height, pixels, smooth):
            png = io.BytesIO()
            Image.fromarray(pixels).save(png, "PNG")
            data = base64.b64encode(png.getvalue()).decode()
            box = f'x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}"'
            cells = "" if smooth else ' style="image-rendering:pixelated"'
            return f'<image {box}{cells} href="data:image/png;base64,{data}"/>'


def _points(points: Sequence[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _paint(attribute: str, colour: Colour) -> str:
    red, green, blue, opacity = colour
    solid = f'{attribute}="#{red:02x}{green:02x}{blue:02x}"'
    return solid if opacity == 255 else f'{solid} {attribute}-opacity="{opacity / 255:.2f}"'
