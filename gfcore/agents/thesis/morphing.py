"""Keeps track of the rectangle's shape between a morph and the late reading that shows it."""

from collections import deque

from gfcore.agents.thesis.body import SQUARE, width_of
from gfcore.physics import Move
from gfcore_ext.core.constants import MAX_SENSOR_LAG, MIN_SIDE, MORPH_STEP

JAM_MORPHS, JAM_FRAMES = 8, 30


class MorphTracker:
    """Without this, lag would make every morph overshoot, and the driver would never settle on a shape."""

    def __init__(self) -> None:
        self.frames_since_morph = 0
        self._sensed = SQUARE
        self._unseen: deque[tuple[int, float]] = deque()  # the frame and the expected height of each recent morph
        self._frame = self._futile = self._jammed_until = 0

    @property
    def jammed(self) -> bool:
        """True for a while after morphs have had no effect, as when it is tilted or upside down."""
        return self._frame < self._jammed_until

    def height(self, sensed: float) -> float:
        """Take a frame's reading, and return the height that the rectangle should have by now."""
        self._frame += 1
        unseen = self._unseen
        if sensed != self._sensed:
            self._sensed, self._futile = sensed, 0
            while unseen and abs(unseen.popleft()[1] - sensed) > 0.01:
                pass
        if unseen and self._frame - unseen[0][0] >= MAX_SENSOR_LAG:
            unseen.clear()
        return unseen[-1][1] if unseen else sensed

    def record(self, move: Move, height: float) -> None:
        self.frames_since_morph += 1
        if move < Move.TALLER:
            return
        expected = height - MORPH_STEP if move is Move.FLATTER else width_of(width_of(height) - MORPH_STEP)
        if min(expected, width_of(expected)) > MIN_SIDE:
            self._unseen.append((self._frame, expected))
        self.frames_since_morph = 0
        self._futile += 1
        if self._futile > JAM_MORPHS:
            self._futile, self._jammed_until = 0, self._frame + JAM_FRAMES
