"""Steers in the air. Spin does nothing to a parabola, but it decides how the circle leaves the bounce that ends it."""

from math import copysign, sqrt

from gfcore.agents.oonishi.planning import Step
from gfcore.agents.oonishi.rolling import stopping_distance
from gfcore.agents.oonishi.tracking import Motion
from gfcore.graphs.circle import ACCELERATION, SPIN_UP, TOP_SPEED, FlightModel, Kind, Landing
from gfcore_ext.core.constants import FRAME_SECONDS

_CHOICES = 7
_HOPS = 0.7  # the hop after a landing lasts this times vy / gravity
_EDGE_MARGIN = 20


def spin_towards(rim: float, wanted: float) -> int:
    """Which way to roll, -1, 0 or 1, to bring the rim to a speed."""
    return 0 if abs(wanted - rim) < SPIN_UP * FRAME_SECONDS else 1 if wanted > rim else -1


def rim_for_bounce(model: FlightModel, motion: Motion, platform: int, diamonds: int) -> float:
    """The middle of the spins, among those within reach, that best lead to the diamonds and the platform."""
    seconds, _ = model.terrain.bounce(*motion)
    low, high = max(motion.rim - SPIN_UP * seconds, -TOP_SPEED), min(motion.rim + SPIN_UP * seconds, TOP_SPEED)
    rims = [low + (high - low) * k / (_CHOICES - 1) for k in range(_CHOICES)]

    def merit(rim: float) -> tuple[int, ...]:
        end = model.landing(*motion[:4], rim)
        if end is None:
            return ()
        return end.platform == platform, (end.diamonds & diamonds).bit_count(), end.room > 0, -end.corners

    merits = [merit(rim) for rim in rims]
    best = [rim for rim, found in zip(rims, merits, strict=True) if found == max(merits)]
    return best[len(best) // 2]


def rim_for_landing(model: FlightModel, landing: Landing, step: Step | None) -> float:
    """The spin that sends the circle on towards its next step, no faster than it can stop on the platform."""
    platform = model.platforms[landing.platform]
    hop = _HOPS * landing.vy / model.gravity
    margin = min(_EDGE_MARGIN, (platform.right - platform.left) / 2)
    low = platform.left + (margin if platform.open_left else 0)
    high = platform.right - (margin if platform.open_right else 0)

    aim = landing.x
    if step is not None:
        start = step.x - stopping_distance(step.speed)
        has_run_up = step.kind != Kind.ROLL and (start - landing.x) * step.speed > 0
        aim = step.x if has_run_up or step.kind == Kind.ROLL else start
    distance = min(max(aim, low), high) - landing.x
    # Solve distance = speed * hop + stopping_distance(speed).
    speed = copysign(ACCELERATION * (sqrt(hop * hop + 2 * abs(distance) / ACCELERATION) - hop), distance)
    return 3 * speed - 2 * landing.vx  # a disc that grips leaves at (2 vx + rim) / 3
