"""Shapes as pixels. Pillow does not smooth edges, so they are drawn larger and then reduced."""

from collections.abc import Iterable

from PIL import Image, ImageDraw

from gfcore.drawing.fonts import typeset
from gfcore.drawing.shapes import Bitmap, Box, Disc, Label, Line, Polygon, Shape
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
                text, font = typeset(text, max(1, round(size * zoom)))
                pen.text(place(position), text, colour, font, _ANCHORS[anchor], stroke_width=round(size * zoom / 60))
            case Bitmap(x, y, width, height, pixels, smooth):
                box = max(1, round(width * zoom)), max(1, round(height * zoom))
                method = Image.Resampling.BILINEAR if smooth else Image.Resampling.BOX
                bitmap, (x0, y0) = Image.fromarray(pixels).resize(box, method), map(round, place((x, y)))
                canvas.paste(bitmap, (x0, y0), bitmap)
    return canvas.reduce(oversampling)
