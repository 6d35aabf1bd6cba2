"""`gfcore evaluate`: agents x levels x seeds, in the papers' kind of table."""

import hashlib
import os
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from gfcore.agents.conditions import Conditions
from gfcore.cli import common, conditions
from gfcore.core.errors import ArgumentError
from gfcore.evaluation import Evaluation, Summary, Terms, WorkerError, read_terms
from gfcore.evaluation.terms import Scope, parse_scope
from gfcore.evaluation.tournament import Tournament, world_name
from gfcore.physics.run import COMPLETION_BONUS, DIAMOND_BONUS
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS

HEADERS = ("level", "runs completed", "diamonds (max)", "time (limit)", "score", "worst run")
TERMS_HELP = "WORLD[:LEVEL]=COMPLETION,DIAMOND[,SECONDS], or a CSV file of such terms. May be repeated."


def command(
    worlds: Annotated[list[str], typer.Argument(metavar="WORLD...", help="Level files or bundled worlds.")],
    agent: Annotated[list[str], typer.Option("--agent", "-a", help=f"{conditions.AGENT_HELP} May be repeated.")],
    level: Annotated[list[int] | None, typer.Option("--level", "-l", help="Only this level. May be repeated.")] = None,
    seeds: Annotated[int, typer.Option("--seeds", "--runs", help="Runs on each level, with seeds from 0.")] = 10,
    noise: conditions.NoiseOption = 0.0,
    lag: conditions.LagOption = "1",
    nudges: conditions.NudgesOption = 0.0,
    engine: conditions.EngineOption = "exact",
    max_seconds: common.MaxSecondsOption = DEFAULT_MAX_SECONDS,
    completion_bonus: conditions.CompletionBonusOption = COMPLETION_BONUS,
    diamond_bonus: conditions.DiamondBonusOption = DIAMOND_BONUS,
    time_limit: Annotated[int | None, typer.Option(help="Seconds, in place of every level's own limit.")] = None,
    terms: Annotated[list[str] | None, typer.Option(help=TERMS_HELP)] = None,
    workers: Annotated[int | None, typer.Option(help="Processes to use; by default, one for each core.")] = None,
    scheduler: Annotated[str | None, typer.Option(help="Run on the Dask cluster at this address.")] = None,
    out: Annotated[
        list[Path] | None, typer.Option("--out", "-o", help="Save as .csv or .json. May be repeated.")
    ] = None,
    journal: Annotated[Path | None, typer.Option(help="Keep finished runs in this file, also afterwards.")] = None,
    as_json: common.JsonOption = False,
) -> None:
    """Play agents x levels x seeds and print their scores. If interrupted, the same command resumes."""
    outputs = out or []
    _check_outputs(outputs, journal)
    tournament = Tournament(
        [name for names in agent for name in _split_agents(names)],
        worlds,
        level or None,
        seeds,
        Conditions(noise=noise, lag=conditions.parse_lag(lag), nudges=nudges, engine=engine, max_seconds=max_seconds),
        Terms(completion_bonus, diamond_bonus, time_limit),
        {scope: value for text in terms or () for scope, value in _parse_terms(text, worlds).items()},
    )
    kept = journal or _temporary_journal(tournament, outputs)
    try:
        with common.progress("playing", len(tournament.trials)) as advance:
            evaluation = tournament.play(workers, scheduler, kept, advance)
    except KeyboardInterrupt:
        print(f"gfcore: interrupted; finished runs are in {kept}, and the same command resumes", file=sys.stderr)
        raise
    except (ArgumentError, WorkerError):
        if not journal and kept.exists() and len(kept.read_bytes().splitlines()) <= 1:
            kept.unlink()
        raise
    for path in outputs:
        (evaluation.save_csv if path.suffix.lower() == ".csv" else evaluation.save_json)(path)
    if not journal:
        kept.unlink(missing_ok=True)
    _print_remarks(evaluation)
    if as_json:
        common.print_json(evaluation.to_dict())
    else:
        _print_tables(evaluation)


def _check_outputs(outputs: list[Path], journal: Path | None) -> None:
    common.check_writable(*outputs, journal)
    for path in outputs:
        if path.suffix.lower() not in (".csv", ".json"):
            raise ArgumentError(f"{path}: results are saved as .csv or .json")


def _split_agents(text: str) -> list[str]:
    """Split at each comma that starts a name rather than an option."""
    return re.split(r",(?![^,]*=)", text)


def _parse_terms(text: str, worlds: list[str]) -> dict[Scope, Terms]:
    if match := re.fullmatch(r"(.+?)(?::(\d+))?=([^,=]*),([^,=]*)(?:,([^,=]*))?", text):
        world, level, *values = match.groups("")
        return {parse_scope(world, level): Terms.parse(*values)}
    if "=" in text and not Path(text).is_file():
        raise ArgumentError(f"--terms {text}: expected WORLD[:LEVEL]=COMPLETION,DIAMOND[,SECONDS]")
    names = set(map(world_name, worlds))
    relevant = {s: terms for s, terms in read_terms(text).items() if (s if isinstance(s, str) else s[0]) in names}
    if not relevant:
        raise ArgumentError(f"{text}: no row is for {' or '.join(sorted(names))}")
    return relevant


def _temporary_journal(tournament: Tournament, outputs: list[Path]) -> Path:
    """A place that the same command finds again: beside its output, or else named after what it plays."""
    if outputs:
        return outputs[0].with_name(f"{outputs[0].name}.partial")
    digest = hashlib.sha256("".join(trial.key for trial in tournament.trials).encode()).hexdigest()[:12]
    return Path("." if os.access(".", os.W_OK) else tempfile.gettempdir(), f"gfcore-evaluation-{digest}.partial")


def _print_remarks(evaluation: Evaluation) -> None:
    remarks = [f"resumed {evaluation.resumed} finished runs"] if evaluation.resumed else []
    skips = Counter((skip.agent, skip.world, skip.reason) for skip in evaluation.skipped)
    remarks += [f"{agent} skipped {count} of {world}'s levels: {why}" for (agent, world, why), count in skips.items()]
    errors = Counter((run.agent, run.world, run.level, run.error) for run in evaluation.runs if run.error)
    remarks += [
        f"{agent} lost {count} of its runs on {world} level {level}: {error}"
        for (agent, world, level, error), count in errors.items()
    ]
    for remark in remarks:
        print(f"gfcore: {remark}", file=sys.stderr)


def _print_tables(evaluation: Evaluation) -> None:
    levels, totals = evaluation.levels, evaluation.totals
    for total in totals:
        print(f"{total.agent} on {total.world}")
        rows = [row for row in levels if (row.agent, row.world) == (total.agent, total.world)]
        common.print_table(HEADERS, [["total" if row is total else row.level, *_cells(row)] for row in [*rows, total]])
        print()
    if len(totals) > 1:
        common.print_table(("agent", "world", *HEADERS[1:]), [[row.agent, row.world, *_cells(row)] for row in totals])


def _cells(row: Summary) -> list[str]:
    return [
        f"{row.completed}/{row.runs}",
        f"{row.diamonds:.1f} ({row.diamonds_available})",
        f"{row.seconds:.1f}" + (f" ({row.time_limit})" if row.time_limit else ""),
        f"{row.score:.0f}",
        f"{row.worst_score:.0f}",
    ]
