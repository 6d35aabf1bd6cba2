"""The solver's tuned numbers."""

import dataclasses
import functools
from dataclasses import dataclass

from gfcore.core.checks import real_number
from gfcore.core.errors import ArgumentError

LARGEST = 1e9

Span = tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class Policy:
    """How the solver spends its effort, for tuning and ablation.

    A patience is the frames simulated without a new diamond after which an attempt gives up. Each search draws its own
    value from a pair of numbers. Penalties are in frames.

    Example:
        >>> level = gfcore.load("circle")[1]
        >>> gfcore.solve(level, frames=20_000, policy=Policy(rival_share=0)).complete
        True
    """

    # Following a route by feedback
    rehearsal_patience: float = 5000
    rehearsal_tries: float = 4  # variants of a leg before another route is looked for
    rehearsal_share: float = 0.03  # of the search's effort, for further routes while the goal is not reached
    compared_routes: float = 16  # at each leg of a pair's live play by feedback
    route_gain: float = 0.04  # by which one must be faster to be changed to, since less is likely to be luck

    # Exploring for more diamonds
    seek_patience: float = 60_000
    seek_cell_scale: float = 1.5
    frontier_share: float = 0.4  # of the attempts, which start where a rehearsal got stuck
    seek_g_weight: Span = (0, 0.5)  # of the frames spent, against those to go
    seek_visit_penalty: Span = (25, 200)

    # Exploring for a faster way, once the goal is reached
    rival_share: float = 0.3  # of the effort; the rest is for polishing
    rival_patience: float = 40_000
    rival_cell_scale: float = 1.2
    rival_slack: float = 0.35  # how much slower than the best a rival may be
    rival_resume_share: float = 0.4  # of the attempts, which keep the beginning of the best run
    rival_g_weight: Span = (0.4, 0.95)
    rival_visit_penalty: Span = (4, 32)

    # Polishing with a beam
    polish_gain: float = 0.25  # the most that it is expected to take off a rough run
    polish_width: float = 64  # a beam's is a multiple of this, which suits the batch simulator
    polish_frames: float = 150_000  # simulated by a beam, for each time that its run has been polished,
    polish_growth: float = 0.1  # but at most this share of all simulated so far
    polish_resume_share: float = 0.5
    polish_crowding: Span = (0.4, 8)  # the penalty for each better child in a region
    polish_visit_penalty: Span = (0, 0.9)
    polish_cell_scale: Span = (0.25, 1.05)
    polish_reference_weight: Span = (0.4, 0.95)  # of likeness to the run, against the cost fields

    reach_scale: Span = (0.6, 1.5)  # of how far the characters get, in the timid and in the bold relaxed model

    # The chances with which a macro-action is drawn
    guided: float = 0.35  # a new direction is the heuristic's
    keep_rolling: float = 0.45
    keep_sliding: float = 0.4
    coast: float = 0.1
    feather: float = 0.12  # part of it goes in another direction, for a finer choice of speed
    jump: float = 0.3
    rebound: float = 0.25  # a falling circle holds the jump, to be off again as it lands
    grow: float = 0.003  # low, since it cannot be undone
    keep_growing: float = 0.3
    morph: float = 0.28
    keep_morphing: float = 0.5
    same_morph: float = 0.8
    whole_morph: float = 0.55  # for all of the macro-action
    fit: float = 0.2  # the morph that the heuristic asks for
    imitate: float = 0.3  # a beam's child copies the moves of the run that it races
    run_up: float = 0.28  # a walk mostly holds its course,
    keep_running_up: float = 0.85  # for each stride with this chance

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            value, is_span = getattr(self, field.name), isinstance(field.default, tuple)
            if is_span and not (isinstance(value, tuple) and len(value) == 2):
                raise ArgumentError(f"{field.name} must be a pair of numbers, not {value!r}")
            least = 0.01 if field.name.endswith("scale") else 0
            for number in value if is_span else [value]:
                real_number(field.name, number, least, 100 if least else LARGEST)

    @functools.cached_property
    def struct(self) -> dict[str, object]:
        """As the kernels take it."""
        fields = dataclasses.asdict(self).items()
        return {name: {"low": it[0], "high": it[1]} if isinstance(it, tuple) else it for name, it in fields}


DEFAULT_POLICY = Policy()
