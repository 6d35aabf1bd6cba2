"""`gfcore official`: play in the official game, and report its own results."""

import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from gfcore.cli import common, conditions
from gfcore.cli.streams import print_aside
from gfcore.core.errors import ArgumentError
from gfcore.core.files import write_atomically
from gfcore.core.streams import stdout_to_stderr
from gfcore.evaluation.terms import Terms
from gfcore.interop.official import OfficialGame, OfficialGameError, OfficialResult, export_agent
from gfcore.interop.official.game import DEFAULT_TIMEOUT, check_playable
from gfcore.levels import Level, load
from gfcore.physics.run import COMPLETION_BONUS, DIAMOND_BONUS
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS

EXPORT_OPTIONS = ("game_dir", "agent", "seed", "max_seconds", "export", "as_json")

Outcome = OfficialResult | OfficialGameError


def command(
    context: typer.Context,
    game_dir: Annotated[Path, typer.Argument(metavar="GAME_DIR", help="The folder that holds GeometryFriends.exe.")],
    world: Annotated[str | None, typer.Argument(metavar="WORLD", help="A level file or a bundled world.")] = None,
    level: Annotated[
        list[int] | None, typer.Option("--level", "-l", help="Only this level, not the whole world. Repeatable.")
    ] = None,
    agent: Annotated[str, typer.Option("--agent", "-a", help=conditions.AGENT_HELP)] = "gfcore",
    seed: common.SeedOption = 0,
    window: Annotated[
        bool, typer.Option("--window", help="Let the game draw itself; its physics then drifts.")
    ] = False,
    export: Annotated[Path | None, typer.Option(help="Write the agent's folder here, and play nothing.")] = None,
    results: Annotated[Path | None, typer.Option(help="Save the game's own Results.csv rows here.")] = None,
    timeout: Annotated[float, typer.Option(help="Seconds without progress that count as a hang.")] = DEFAULT_TIMEOUT,
    max_seconds: common.MaxSecondsOption = DEFAULT_MAX_SECONDS,
    completion_bonus: conditions.CompletionBonusOption = COMPLETION_BONUS,
    diamond_bonus: conditions.DiamondBonusOption = DIAMOND_BONUS,
    verbose: Annotated[bool, typer.Option("--verbose", help="Pass on what the game and the agent print.")] = False,
    as_json: common.JsonOption = False,
) -> None:
    """Play in the unmodified official game, in real time, on a scratch copy of it."""
    if export:
        common.warn_unused(context, "with --export", *(name for name in context.params if name not in EXPORT_OPTIONS))
        with stdout_to_stderr():  # importing the agent may print
            library = export_agent(game_dir, agent, export, seed=seed, max_seconds=max_seconds)
        if as_json:
            common.print_json({"library": library})
        else:
            print(f"wrote {export}. To play it: mkdir -p GAME/Agents && cp {shlex.quote(str(export))}/* GAME/Agents/")
            print(f"and pass the game -a Agents/{library.name}. It needs Python, so it is not a competition entry.")
        return

    with stdout_to_stderr():
        levels = _chosen_levels(world, level, agent)
    Terms(completion_bonus, diamond_bonus)  # refuse bad bonuses before the runs, not after them
    common.check_format(results, ".csv")
    game = OfficialGame(game_dir, window=window, timeout=timeout)
    outcomes: dict[int, Outcome] = {}
    try:
        with common.progress("playing", len(levels)) as advance:
            for number, chosen in levels.items():
                try:
                    result = game.play(chosen, agent, seed=seed, max_seconds=max_seconds, number=number)
                except OfficialGameError as error:
                    outcomes[number] = error  # one failure must not cost the other levels' results
                else:
                    outcomes[number] = result
                    print_aside(result.output if verbose else "")
                advance()
    finally:
        played = [outcome for outcome in outcomes.values() if isinstance(outcome, OfficialResult)]
        if played and results:
            header, _, _ = played[0].csv.partition("\n")
            write_atomically(results, header + "\n" + "".join(each.csv.partition("\n")[2] for each in played))
        if played:
            _report([_row(*item, completion_bonus, diamond_bonus) for item in outcomes.items()], as_json)
    for number, outcome in outcomes.items():
        if isinstance(outcome, OfficialGameError):
            raise OfficialGameError(f"{world}: level {number}: {outcome}")


def _chosen_levels(world: str | None, numbers: list[int] | None, agent: str) -> Mapping[int, Level]:
    if world is None:
        raise ArgumentError("name a WORLD to play, or a folder to --export the agent to")
    everything = load(world, strict=False)
    levels = {number: everything[number] for number in numbers or everything}
    if not levels:
        raise ArgumentError(f"{world} has no levels")
    for level in levels.values():
        check_playable(level, agent)
    return levels


def _row(number: int, outcome: Outcome, completion_bonus: float, diamond_bonus: float) -> dict[str, Any]:
    if isinstance(outcome, OfficialGameError):
        return {"level": number, "diamonds": 0, "seconds": 0.0, "complete": False, "score": 0.0, "error": str(outcome)}
    return {
        "level": number,
        "diamonds": outcome.diamonds,
        "seconds": outcome.seconds,
        "complete": outcome.complete,
        "score": outcome.score(completion_bonus, diamond_bonus),
        "error": None,
        "circle": outcome.circle,
        "rectangle": outcome.rectangle,
    }


def _report(rows: list[dict[str, Any]], as_json: bool) -> None:
    total = {name: round(sum(row[name] for row in rows), 6) for name in ("diamonds", "seconds", "score")}
    total["complete"] = all(row["complete"] for row in rows)
    if as_json:
        common.print_json(total | {"levels": rows})
        return
    shown = rows if len(rows) == 1 else [*rows, {"level": "total", "error": None, **total}]
    common.print_table(
        ["level", "diamonds", "seconds", "score", "complete"],
        [
            [
                *(row["level"], row["diamonds"], f"{row['seconds']:.2f}", f"{row['score']:.0f}"),
                row["error"] or ("yes" if row["complete"] else "no"),
            ]
            for row in shown
        ],
    )
