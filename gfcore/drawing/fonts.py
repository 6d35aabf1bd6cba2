"""A font that can draw a given text. Pillow's own is the same on every machine, but has little beyond ASCII."""

import contextlib
import functools
import unicodedata

from PIL import ImageFont

Font = ImageFont.ImageFont | ImageFont.FreeTypeFont

SYSTEM_FONTS = ("DejaVuSans.ttf", "LiberationSans-Regular.ttf", "NotoSans-Regular.ttf", "Arial.ttf", "arial.ttf")


def typeset(text: str, size: int) -> tuple[str, Font]:
    """The text to draw, and its font. On a machine with no fonts, letters lose their accents and others become '?'."""
    if not text.isascii():
        if font := _system_font(size):
            return text, font
        letters = (letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
        text = "".join(letter if letter.isascii() else "?" for letter in letters)
    return text, _own_font(size)


@functools.lru_cache(maxsize=16)
def _own_font(size: int) -> Font:
    return ImageFont.load_default(size)


@functools.lru_cache(maxsize=16)
def _system_font(size: int) -> Font | None:
    for name in SYSTEM_FONTS:
        with contextlib.suppress(OSError):
            return ImageFont.truetype(name, size)
    return None
