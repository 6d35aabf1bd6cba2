"""Tells a level's designer what is wrong with it. The solver finds what can be done, and reach.py what cannot."""

import itertools
import math
import statistics
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from gfcore.core.checks import thread_count, whole_number
from gfcore.drawing import Picture, draw, palette, scene, traces
from gfcore.evaluation import reach
from gfcore.evaluation.solvable import DEFAULT_FRAMES
from gfcore.levels import Character, Level, require_level
from gfcore.levels.model import PARKED
from gfcore.physics import Run, Simulator
from gfcore.solver import Collect, solve
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS

__all__ = ["DiamondVerdict", "Finding", "LevelReport", "check_level"]

Verdict = Literal["taken", "impossible", "not found"]
Kind = Literal[
    "no character", "no diamonds", "start in wall", "exclusive", "time limit", "quirk", "partner unused", "partner idle"
]

WARNINGS: tuple[Kind, ...] = (
    "no diamonds",
    "quirk",
    "partner unused",
    "partner idle",
)  # the level can still be finished
HARMLESS_OVERLAP = 12  # px: a character that starts less deep in a wall is pushed out unharmed
# The budget is divided by these, for a question about one or two diamonds and for one about a partner.
SIDE_SHARE, PARTNER_SHARE = 4, 2
MOST_SIDE_SEARCHES = 16  # of each kind
DIFFICULTY_SEEDS = 3
DIFFICULTIES = {"easy": 3.1, "medium": 4.0, "hard": math.inf}  # each is below this

IMPOSSIBLE = {"sealed": "sealed off: every way to it is through a wall", "too high": "too high above anything in reach"}
UNLIKELY = {"sealed": "it seems to be sealed off", "too high": "it seems to be too high"}


@dataclass(frozen=True)
class DiamondVerdict:
    """One diamond. "taken" is proved by a run, "impossible" by the geometry, and "not found" proves nothing."""

    index: int
    verdict: Verdict
    by: Character | None  # who took it
    barrier: reach.Barrier | None  # proved if it is impossible, and otherwise likely
    reason: str


@dataclass(frozen=True)
class Finding:
    """Something about the whole level. A `fault` stops fair play, and anything else is a warning."""

    kind: Kind
    fault: bool
    message: str
    diamonds: tuple[int, ...] = ()


@dataclass(frozen=True)
class LevelReport:
    """What `check_level` found. It is true if the level can be finished and has no fault."""

    verdict: Literal["solved", "impossible", "unknown"]
    diamonds: list[DiamondVerdict]
    findings: list[Finding]
    seconds: float | None  # of the fastest finish found, even if that is beyond the time limit
    needs_both: bool | None  # False is proved by a run; None unless both play and it is solved
    difficulty: float | None  # the base-10 logarithm of the frames that the solver needs to finish it
    rating: str | None  # "easy", "medium" or "hard"
    level: Level = field(repr=False)
    run: Run | None = field(repr=False)  # the best; on a copy with more time if it needs that

    def __bool__(self) -> bool:
        return self.verdict == "solved" and not any(finding.fault for finding in self.findings)

    def draw(self, title: str = "") -> Picture:
        """The level with the best run, and each diamond's verdict."""
        shapes = [*draw(self.run.level if self.run else self.level, rows=self.run, title=title).shapes]
        for each, (x, y) in zip(self.diamonds, self.level.diamonds, strict=True):
            words = each.by or (each.barrier if each.verdict == "impossible" else None) or each.verdict
            shapes += scene.tag((x, y + scene.DIAMOND_REACH + 12), words, palette.VERDICTS[each.verdict])
        for character, start in reach.starts(self.level).items():
            if reach.start_overlap(self.level, character) > HARMLESS_OVERLAP:
                shapes += scene.tag(start, "starts in a wall", palette.VERDICTS["impossible"])
        shapes += scene.footnote("; ".join(finding.message for finding in self.findings))
        return Picture(shapes)


def check_level(
    level: Level,
    *,
    frames: int = DEFAULT_FRAMES,
    seed: int = 0,
    threads: int | None = 1,
    progress: Callable[[str], object] | None = None,
) -> LevelReport:
    """Find out whether a level can be finished, and if not, why.

    Args:
        level: The level to check.
        frames: The simulated frames for each search of the whole level. The report does not depend on the machine.
        seed: For the solver.
        threads: For the solver; None is every core.
        progress: Called before each search with what it looks for.

    Returns:
        A verdict on each diamond, the faults and warnings, and the level's difficulty.

    Raises:
        ArgumentError: If an argument is wrong.
        UnsupportedLevelError: If the level cannot be simulated.

    Example:
        >>> report = check_level(gfcore.Level(circle=(200, 720), diamonds=[(500, 720), (640, 90)]), frames=50_000)
        >>> [(each.verdict, each.by or each.barrier) for each in report.diamonds]
        [('taken', 'circle'), ('impossible', 'too high')]
    """
    frames, seed = whole_number("frames", frames, 1), whole_number("seed", seed, 0, 2**63)
    if not reach.starts(require_level(level)):
        verdicts = [DiamondVerdict(n, "impossible", None, None, "nobody plays") for n in range(len(level.diamonds))]
        finding = _finding("no character", "neither character starts on the screen")
        return LevelReport("impossible", verdicts, [finding], None, None, None, None, level, None)
    return _Inquiry(level, frames, seed, thread_count(threads), progress or (lambda _: None)).report()


class _Inquiry:
    """Puts questions to the solver, and keeps every run as evidence."""

    def __init__(self, level: Level, frames: int, seed: int, threads: int, progress: Callable[[str], object]) -> None:
        self.level, self.frames, self.seed, self.threads, self.progress = level, frames, seed, threads, progress
        limit = level.time_limit
        self.unhurried = replace(level, time_limit=limit and max(2 * limit, DEFAULT_MAX_SECONDS))
        self.every = set(range(len(level.diamonds)))
        self.barred = reach.barriers(level, reach.GENEROUS)
        self.unlikely = reach.barriers(level, reach.USUAL)
        self.runs: list[Run] = []

    def report(self) -> LevelReport:
        findings = list(self._look_at_starts())
        first = self._search("a finish", self.level, self.every - set(self.barred))
        if not first.complete:
            findings += self._look_for_causes()
        best = self._best()
        solved = best.complete and best.level == self.level
        needs_both = difficulty = None
        if solved and self.every:
            difficulty = self._difficulty(first)
            if self.level.track == "both":
                findings += self._look_at_partners()
                needs_both = all(finding.kind != "partner unused" for finding in findings)
            findings += self._look_for_quirks()
        best, verdicts = self._best(), self._verdicts()
        impossible = any(each.verdict == "impossible" for each in verdicts)
        return LevelReport(
            verdict="solved" if solved else "impossible" if impossible else "unknown",
            diamonds=verdicts,
            findings=findings,
            seconds=best.seconds if best.complete else None,
            needs_both=needs_both,
            difficulty=difficulty,
            rating=None if difficulty is None else next(name for name, top in DIFFICULTIES.items() if difficulty < top),
            level=self.level,
            run=best,
        )

    def _search(self, aim: str, level: Level, wanted: Iterable[int], share: int = 1, **options: Any) -> Run:
        self.progress(aim)
        chosen = sorted(wanted)
        options = {"frames": self.frames // share, "seed": self.seed, "polish": False, **options}
        goal = None if len(chosen) in (0, len(self.every)) else Collect(chosen)
        self.runs.append(solve(level, goal=goal, threads=self.threads, catch_ctrl_c=False, **options))
        return self.runs[-1]

    def _best(self) -> Run:
        return min(self.runs, key=lambda run: (-run.diamonds, run.level != self.level, run.frames))

    def _taken_together(self, diamonds: Iterable[int]) -> bool:
        wanted = sum(1 << index for index in diamonds)
        return any(run.taken & wanted == wanted for run in self.runs)

    def _look_at_starts(self) -> Iterator[Finding]:
        if not self.every:
            yield _finding("no diamonds", "there are no diamonds, so the level ends at once")
        for character in reach.starts(self.level):
            if (depth := reach.start_overlap(self.level, character)) > HARMLESS_OVERLAP:
                yield _finding("start in wall", f"the {character} starts {depth:.0f} px inside a wall")

    def _look_for_causes(self) -> Iterator[Finding]:
        possible = self.every - set(self.barred)
        if not self._taken_together(possible) and self.unhurried != self.level:
            self._search("a finish with more time", self.unhurried, possible)
        if self.barred and possible:  # a run would overrule the geometry
            self._search("the diamonds that are out of reach", self.unhurried, self.barred, SIDE_SHARE)
        untaken = (index for index in sorted(possible) if not self._taken_together([index]))
        for index in itertools.islice(untaken, MOST_SIDE_SEARCHES):
            self._search(f"diamond {index}", self.unhurried, [index], SIDE_SHARE)
        taken = [index for index in sorted(self.every) if self._taken_together([index])]
        yield from self._look_for_exclusions(taken)
        if (best := self._best()).level != self.level and (limit := self.level.time_limit):
            if best.seconds > limit:
                wanted = [index for index in self.every if best.taken >> index & 1]
                best = self._search("a faster run", self.unhurried, wanted, polish=True, earlier=best)
            self.runs.append(in_time := Run.simulate(self.level, best.circle, best.rectangle))
            if in_time.diamonds < best.diamonds:
                message = f"the limit of {limit} s seems too short: the fastest run found takes {best.seconds:.2f} s"
                yield _finding("time limit", message)

    def _look_for_exclusions(self, taken: list[int]) -> Iterator[Finding]:
        """Among diamonds that can each be taken, find pairs that no run takes together."""
        apart = (pair for pair in itertools.combinations(taken, 2) if not self._taken_together(pair))
        failed = [
            pair
            for pair in itertools.islice(apart, MOST_SIDE_SEARCHES)
            if not self._search(f"diamonds {pair[0]} and {pair[1]}", self.unhurried, pair, SIDE_SHARE).reached
        ]
        exclusive = [pair for pair in failed if not self._taken_together(pair)]
        for pair in exclusive:
            yield _finding("exclusive", f"diamonds {pair[0]} and {pair[1]} seem to exclude each other", pair)
        if not exclusive and not self._taken_together(taken):
            yield _finding("exclusive", "no run was found that takes all the diamonds that can be taken", tuple(taken))

    def _look_for_quirks(self) -> Iterator[Finding]:
        if walled := tuple(index for index, barrier in self.unlikely.items() if barrier == "sealed"):
            yield _finding("quirk", f"diamond {walled[0]} can be taken only by sinking into a wall", walled)
        elif not self._search(
            "a finish without quirks", self.level, self.every, robust=True, frames=2 * self.frames
        ).complete:
            yield _finding("quirk", "only a quirk of the contacts, or play with no margin, seems to finish it")

    def _look_at_partners(self) -> Iterator[Finding]:
        alone = {"circle": replace(self.level, rectangle=PARKED), "rectangle": replace(self.level, circle=PARKED)}
        for character, level in alone.items():
            finishes = self._search(f"a finish by the {character} alone", level, self.every, PARTNER_SHARE).complete
            self.runs.pop()  # it is no evidence about the real level
            if finishes:
                yield _finding("partner unused", f"the {character} can finish it alone")
                return
        for character in alone:
            if self._search(
                f"a finish by the {character}", self.level, self.every, PARTNER_SHARE, control=character
            ).complete:
                yield _finding("partner idle", f"the {character} needs the other, but can finish while it stays still")
                return

    def _difficulty(self, first: Run) -> float:
        seeds = range(self.seed + 1, self.seed + DIFFICULTY_SEEDS)
        others = (self._search("the difficulty", self.level, self.every, seed=seed) for seed in seeds)
        return round(math.log10(statistics.median(float(run.stats["frames"] or 1) for run in (first, *others))), 1)

    def _verdicts(self) -> list[DiamondVerdict]:
        takers: dict[int, Character] = {}
        for run in (self._best(), *self.runs):
            if any(run.taken >> index & 1 and index not in takers for index in self.every):
                takers = _takers(run) | takers
        verdicts = []
        for index in sorted(self.every):
            if index in takers:
                verdicts.append(DiamondVerdict(index, "taken", takers[index], None, f"by the {takers[index]}"))
            elif barrier := self.barred.get(index):
                buried = reach.depth_in_walls(self.level, self.level.diamonds[index], self.level.track) > 0
                reason = "sealed off: it is inside a wall, or off screen" if buried else IMPOSSIBLE[barrier]
                verdicts.append(DiamondVerdict(index, "impossible", None, "sealed" if buried else barrier, reason))
            else:
                barrier = self.unlikely.get(index)
                reason = UNLIKELY[barrier] if barrier else "the solver found no way, which proves nothing"
                verdicts.append(DiamondVerdict(index, "not found", None, barrier, reason))
        return verdicts


def _finding(kind: Kind, message: str, diamonds: tuple[int, ...] = ()) -> Finding:
    return Finding(kind, kind not in WARNINGS, message, diamonds)


def _takers(run: Run) -> dict[int, Character]:
    """For each diamond that a run takes, the character that is nearer to it at the end of that frame."""
    simulator, found = Simulator(run.level, run.max_seconds), {}
    state = simulator.start()
    for circle, rectangle in zip(run.circle, run.rectangle, strict=True):
        before = state.taken
        simulator.step(state, int(circle), int(rectangle))
        for index in range((state.taken & ~before).bit_length()):
            if index not in found and state.taken >> index & 1:
                gaps = traces.gaps(run.level, traces.as_rows([state.row()]), run.level.diamonds[index])
                found[index] = min(gaps, key=lambda character: gaps[character][0])
    return found
