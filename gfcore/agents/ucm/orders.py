"""What the compiled controllers are told. Each tuple mirrors a struct in the kernel's controllers.pxd."""

from typing import NamedTuple

from gfcore.graphs.cooperative import NOWHERE, Kind

ANY = -1.0


class Order(NamedTuple):
    """One character's part. One that waits goes to `x` and takes `height`, unless they are ANY."""

    kind: int = Kind.WAIT
    x: float = ANY
    speed: float = 0.0
    height: float = ANY
    landing: float = ANY
    end_height: float = ANY
    delay: int = 0
    """Frames from the take-off to the second jump, to the boost, or to morphing to `end_height`."""
    push: int = 0
    """Frames after the take-off for which the rectangle keeps its speed, or the circle its spin."""


class Teamwork(NamedTuple):
    """How the two work together."""

    slack: float = 16.0
    """A helper signals that it is ready when it is this near to its post, in pixels."""
    lead: float = 0.5
    """How many seconds ahead they act: the circle to jump when swapping sides, and the rectangle to rise."""
    perch: float = 0.0
    """Where the circle balances: -1 is the rectangle's left end, and 1 its right."""
    calm: int = 0
    """Frames for which the circle must lie still before a double jump. With 0 it may jump as it bounces."""
    seed: int = 0
    """Unless 0, the seed of random moves that fill the goal's `least_frames`."""


class Goal(NamedTuple):
    """From which places to which, taking which diamonds, in how long. NOWHERE stands for any place."""

    circle_from: int = NOWHERE
    rectangle_from: int = NOWHERE
    circle_to: int = NOWHERE
    rectangle_to: int = NOWHERE
    diamonds: int = 0
    least_frames: int = 0
    most_frames: int = 0
