"""What the driver knows of the rectangle's physics. Lengths are pixels, and times the physics' own seconds."""

import math

from gfcore_ext.core.constants import (
    FLAT_HEIGHT,
    FRAME_SECONDS,
    GRAVITY,
    MORPH_STEP,
    RECTANGLE_AREA,
    RECTANGLE_SIDE,
    TALL_HEIGHT,
)

FLAT, SQUARE, HIGH, TALL = float(FLAT_HEIGHT), float(RECTANGLE_SIDE), 142.0, float(TALL_HEIGHT)  # heights
ACCELERATION = 145  # thrust less friction
FULL_BRAKING = 269  # thrust plus friction
BRAKING = 230  # what is planned with; the rest allows for lag and for frames spent on morphing
CREEP_SPEED, TOP_SPEED = 45.0, 600.0
DIAMOND_REACH = 35


def width_of(height: float) -> float:
    return RECTANGLE_AREA / height


def morph_seconds(height: float, wanted: float) -> float:
    shrinking = height - wanted if wanted < height else width_of(height) - width_of(wanted)
    return shrinking / MORPH_STEP * FRAME_SECONDS


def fall_seconds(drop: float, vy: float = 0.0) -> float:
    return (math.sqrt(vy * vy + 2 * GRAVITY * max(drop, 0.0)) - vy) / GRAVITY


def braking_speed(distance: float, final_speed: float = 0.0) -> float:
    """The highest speed that can be braked to `final_speed` within `distance`."""
    return math.sqrt(final_speed * final_speed + 2 * BRAKING * max(distance, 0.0))


def sign(number: float) -> int:
    return 1 if number >= 0 else -1


def clamp(number: float, low: float, high: float) -> float:
    return low if number < low else high if number > high else number
