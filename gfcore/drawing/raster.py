"""Shapes as pixels. Pillow does not smooth edges, so they are drawn larger and then reduced."""

import functools
from collections.abc import Iterable

from PIL import Image, ImageDraw, ImageFont

from gfcore.drawing.shapes import Box, Disc, Label, Line, Polygon, Shape, Wash
from gfcore.levels import Point

_ANCHORS = {"start": "lm", "middle": "mm", "end": "rm"}


def paint(image: Image.Image, shapes: Iterable[Shape], scale: float, corner: tuple[int, int] = (0, 0)) -> Image.Image:
    """A copy of the RGB `image` with `shapes` on it. `corner` is the pixel of the whole picture at its top left."""
    oversampling = 3 if scale <= 1 else 2
    canvas = image.resize((image.width * oversampling, image.height * oversampling), Image.Resampling.NEAREST)
    pen = ImageDraw.Draw(canvas, "RGBA")
    zoom = scale * oversampling
    left, top = corner[0] * oversampling, corner[1] * oversampling

    def place(point: Point) -> Point:
        return point[0] * zoom - left, point[1] * zoom - top

    for shape in shapes:
        match shape:
            case Box(x, y, width, height, fill):
                x0, y0, x1, y1 = map(round, (*place((x, y)), *place((x + width, y + height))))
                pen.rectangle((x0, y0, max(x0, x1 - 1), max(y0, y1 - 1)), fill)  # Pillow includes both ends
            case Polygon(corners, fill):
                pen.polygon([place(point) for point in corners], fill)
            case Disc((x, y), radius, fill):
                pen.ellipse((place((x - radius, y - radius)), place((x + radius, y + radius))), fill)
            case Line(points, width, colour):
                joint = "curve" if width > 2 else None
                pen.line([place(point) for point in points], colour, max(1, round(width * zoom)), joint)
            case Label(position, text, size, colour, anchor):
                font = _font(max(1, round(size * zoom)))
                pen.text(place(position), text, colour, font, _ANCHORS[anchor], stroke_width=round(size * zoom / 60))
            case Wash(pixels):
                wash = Image.fromarray(pixels).resize(canvas.size, Image.Resampling.BILINEAR)
                canvas.paste(wash, mask=wash)
    return canvas.reduce(oversampling)


@functools.lru_cache(maxsize=16)
def _font(size: int) -> ImageFont.ImageFont | ImageFont.FreeTypeFont:
    return ImageFont.load_default(size)
