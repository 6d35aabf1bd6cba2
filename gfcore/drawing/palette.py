"""The game's colours, and those of what is drawn on top of it."""

from gfcore.levels import Character

Colour = tuple[int, int, int, int]
"""Red, green, blue and opacity, each from 0 to 255."""

SKY: Colour = (219, 235, 248, 255)
INK: Colour = (27, 31, 42, 255)
WHITE: Colour = (255, 255, 255, 255)
CAPTION: Colour = (222, 229, 240, 255)
YELLOW: Colour = (255, 205, 41, 255)
GREEN: Colour = (62, 190, 92, 255)
ORANGE: Colour = (247, 148, 48, 255)
PURPLE: Colour = (146, 62, 214, 255)
DARK_PURPLE: Colour = (88, 28, 142, 255)
GRAPH: Colour = (58, 104, 164, 255)
ROUTE: Colour = (232, 56, 86, 255)

# An obstacle has the colour of the character that passes through it.
OBSTACLES: dict[Character, Colour] = {"both": INK, "rectangle": (250, 224, 120, 255), "circle": (140, 214, 150, 255)}
ELEVATORS: dict[Character, Colour] = {"circle": ORANGE, "rectangle": (36, 158, 70, 255)}  # by whom they stop
BODIES: dict[Character, Colour] = {"circle": YELLOW, "rectangle": GREEN}
FINAL_BODIES: dict[Character, Colour] = {"circle": (247, 226, 150, 255), "rectangle": (156, 217, 176, 255)}
TRAILS: dict[Character, Colour] = {"circle": (226, 128, 8, 255), "rectangle": (18, 128, 66, 255), "both": ROUTE}

VERDICTS: dict[str, Colour] = {"taken": (18, 128, 66, 255), "impossible": ROUTE, "not found": (196, 104, 0, 255)}

# These tell ghosts apart, on the sky and on the dark page.
RUNS: tuple[Colour, ...] = (
    (84, 150, 255, 255),
    (255, 105, 135, 255),
    (32, 190, 190, 255),
    (190, 125, 255, 255),
    (240, 140, 60, 255),
    (150, 160, 175, 255),
)

HEAT: tuple[Colour, ...] = (
    (255, 240, 150, 0),
    (255, 214, 92, 170),
    (252, 150, 56, 205),
    (228, 66, 66, 225),
    (128, 16, 74, 240),
)


def faded(colour: Colour, opacity: float) -> Colour:
    return (*colour[:3], round(colour[3] * opacity))
