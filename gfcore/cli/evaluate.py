"""`gfcore evaluate`: agents x levels x seeds, in the papers' kind of table."""

import math
import os
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Annotated

import typer

from gfcore.agents.conditions import Conditions
from gfcore.cli import common, conditions, jobs
from gfcore.cli.streams import print_aside, remark
from gfcore.core.errors import ArgumentError, warn
from gfcore.core.intervals import Interval
from gfcore.core.text import likely_meant
from gfcore.evaluation import Evaluation, Summary, Terms, read_terms
from gfcore.evaluation.selection import world_name
from gfcore.evaluation.terms import Scope, find_world, parse_scope, world_of
from gfcore.evaluation.tournament import Tournament, Venue
from gfcore.physics.run import COMPLETION_BONUS, DIAMOND_BONUS
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS

HEADERS = ("level", "runs completed", "diamonds (max)", "time (limit)", "score", "worst run")
SEEDS_NAMED = 10
TERMS_HELP = "WORLD[:LEVEL]=COMPLETION,DIAMOND[,SECONDS], or a CSV file of such terms. May be repeated."


def command(
    worlds: Annotated[list[str], typer.Argument(metavar="WORLD...", help="Level files or bundled worlds.")],
    agent: Annotated[list[str], typer.Option("--agent", "-a", help=f"{conditions.AGENT_HELP} May be repeated.")],
    level: Annotated[list[int] | None, typer.Option("--level", "-l", help="Only this level. May be repeated.")] = None,
    seeds: Annotated[int, typer.Option("--seeds", "--runs", help="Runs on each level, with seeds from 0.")] = 10,
    noise: conditions.NoiseOption = 0.0,
    lag: conditions.LagOption = "1",
    nudges: conditions.NudgesOption = 0.0,
    speed_noise: conditions.SpeedNoiseOption = 0.0,
    slip: conditions.SlipOption = 0.0,
    realtime: conditions.RealtimeOption = False,
    engine: conditions.EngineOption = "exact",
    max_seconds: common.MaxSecondsOption = DEFAULT_MAX_SECONDS,
    completion_bonus: conditions.CompletionBonusOption = COMPLETION_BONUS,
    diamond_bonus: conditions.DiamondBonusOption = DIAMOND_BONUS,
    time_limit: Annotated[int | None, typer.Option(help="Seconds, in place of every level's own limit.")] = None,
    terms: Annotated[list[str] | None, typer.Option(help=TERMS_HELP)] = None,
    workers: jobs.WorkersOption = None,
    scheduler: jobs.SchedulerOption = None,
    timeout: jobs.TimeoutOption = None,
    out: Annotated[
        list[Path] | None, typer.Option("--out", "-o", help="Save as .csv or .json. May be repeated.")
    ] = None,
    journal: jobs.JournalOption = None,
    traceback: Annotated[bool, typer.Option("--traceback", help="Show where each failing agent raised.")] = False,
    keep_failed: Annotated[Path | None, typer.Option(help="Save failed runs and tracebacks in this folder.")] = None,
    as_json: common.JsonOption = False,
) -> None:
    """Play agents x levels x seeds and print their scores. If interrupted, the same command resumes."""
    outputs = out or []
    jobs.check_outputs(outputs, journal)
    tournament = Tournament(
        [name for names in agent for name in _split_agents(names)],
        worlds,
        level or None,
        seeds,
        Conditions(
            noise=noise,
            lag=conditions.parse_lag(lag),
            nudges=nudges,
            engine=engine,
            max_seconds=max_seconds,
            speed_noise=speed_noise,
            slip=slip,
            realtime=realtime,
        ),
        Terms(completion_bonus, diamond_bonus, time_limit),
        {scope: value for text in terms or () for scope, value in _parse_terms(text, worlds).items()},
        Venue(workers, scheduler, timeout),
    )
    with jobs.resumable(journal, outputs, (trial.key for trial in tournament.trials), "evaluation") as kept:
        with common.progress("playing", len(tournament.trials)) as advance:
            evaluation = tournament.play(kept, keep_failed, advance)
        for path in outputs:
            (evaluation.save_csv if path.suffix.lower() == ".csv" else evaluation.save_json)(path)
    _print_remarks(evaluation)
    _print_failures(evaluation, traceback)
    if as_json:
        common.print_json(evaluation.to_dict())
    else:
        _print_tables(evaluation)


def _split_agents(text: str) -> list[str]:
    """Split at each comma that starts a name rather than an option."""
    return re.split(r",(?![^,]*=)", text)


def _parse_terms(text: str, worlds: list[str]) -> dict[Scope, Terms]:
    if match := re.fullmatch(r"(.+?)(?::(\d+))?=([^,=]*),([^,=]*)(?:,([^,=]*))?", text):
        world, level, *values = match.groups("")
        return {parse_scope(world, level): Terms.parse(*values)}
    if "=" in text and not os.path.isfile(text):  # noqa: PTH113 (it never raises)
        raise ArgumentError(f"--terms {text}: expected WORLD[:LEVEL]=COMPLETION,DIAMOND[,SECONDS]")
    names, table = set(map(world_name, worlds)), read_terms(text)
    for stranger in dict.fromkeys(world_of(scope) for scope in table if not find_world(world_of(scope), names)):
        meant = likely_meant(stranger, names)
        if meant and re.findall(r"\d+", meant) == re.findall(r"\d+", stranger):  # another year's world is no slip
            warn(f"{text}: the rows for {stranger} are ignored; should it be {meant}?")
    relevant = {scope: terms for scope, terms in table.items() if find_world(world_of(scope), names)}
    if not relevant:
        raise ArgumentError(f"{text}: no row is for {' or '.join(sorted(names))}")
    return relevant


def _print_remarks(evaluation: Evaluation) -> None:
    remarks = [f"resumed {evaluation.resumed} finished runs"] if evaluation.resumed else []
    skips = Counter((skip.agent, skip.world, skip.reason) for skip in evaluation.skipped)
    remarks += [f"{agent} skipped {count} of {world}'s levels: {why}" for (agent, world, why), count in skips.items()]
    for text in remarks:
        remark(text)


def _print_failures(evaluation: Evaluation, tracebacks: bool) -> None:
    alike = defaultdict(list)
    for run in evaluation.runs:
        if run.error:
            alike[run.agent, run.world, run.level, run.error].append(run)
    for (agent, world, level, error), runs in alike.items():
        seeds = ", ".join(str(run.seed) for run in runs[:SEEDS_NAMED]) + ", ..." * (len(runs) > SEEDS_NAMED)
        remark(f"{agent} lost {len(runs)} of its runs on {world} level {level} (seed {seeds}): {error}")
        print_aside(runs[0].traceback if tracebacks else "")


def _print_tables(evaluation: Evaluation) -> None:
    levels, totals = evaluation.levels, evaluation.totals
    for total in totals:
        print(f"{total.agent} on {total.world}")
        rows = [row for row in levels if (row.agent, row.world) == (total.agent, total.world)]
        common.print_table(HEADERS, [["total" if row is total else row.level, *_cells(row)] for row in [*rows, total]])
        print()
    if len(totals) > 1:
        common.print_table(("agent", "world", *HEADERS[1:]), [[row.agent, row.world, *_cells(row)] for row in totals])
        print()
    _print_intervals(evaluation)


def _print_intervals(evaluation: Evaluation) -> None:
    by_seed, by_level = evaluation.intervals("seeds"), evaluation.intervals("levels")
    rows = [(*entry, by_seed[entry], by_level[entry]) for entry in by_seed]
    rows += [
        (f"{one.agent} - {one.other}", one.world, one.score, other.score)
        for one, other in zip(evaluation.differences("seeds"), evaluation.differences("levels"), strict=True)
    ]
    cells = [[name, world, f"{seeds.estimate:.0f}", _span(seeds), _span(levels)] for name, world, seeds, levels in rows]
    if any(row[-2] or row[-1] for row in cells):
        common.print_table(("total score", "world", "mean", "95% over seeds", "95% over levels"), cells)


def _span(interval: Interval) -> str | None:
    return f"{interval.low:.0f} to {interval.high:.0f}" if interval.high < math.inf else None


def _cells(row: Summary) -> list[str]:
    return [
        f"{row.completed}/{row.runs}",
        f"{row.diamonds:.1f} ({row.diamonds_available})",
        f"{row.seconds:.1f}" + (f" ({row.time_limit})" if row.time_limit else ""),
        f"{row.score:.0f}",
        f"{row.worst_score:.0f}",
    ]
