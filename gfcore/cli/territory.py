"""`gfcore territory`: play a match of the territory game."""

from pathlib import Path
from typing import Annotated

import typer

from gfcore.cli.common import JsonOption, SeedOption, check_format, print_json, print_table, progress, warn_unused
from gfcore.core.errors import ArgumentError
from gfcore.territory import BOTS, Game, Match, play_match


def command(
    context: typer.Context,
    bots: Annotated[tuple[str, str], typer.Option(help=f"Two of: {', '.join(BOTS)}.")] = ("gfcore", "writeup"),
    games: Annotated[int, typer.Option(help="Games to play; the first move alternates.")] = 10,
    board: Annotated[str, typer.Option(help="empty, small, large, or a board's file.")] = "empty",
    move_seconds: Annotated[float, typer.Option(help="How long the gfcore bot thinks about a move.")] = 0.02,
    move_nodes: Annotated[int | None, typer.Option(help="Also limit its nodes, which makes a match repeat.")] = None,
    opening_rounds: Annotated[int, typer.Option(help="Rounds of random moves that open each game.")] = 2,
    seed: SeedOption = 0,
    show: Annotated[bool, typer.Option("--show", help="Print the last game, round by round.")] = False,
    save: Annotated[Path | None, typer.Option(help="Save the last game here, as JSON.")] = None,
    replay: Annotated[Path | None, typer.Option(help="Print this saved game instead of playing.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Play a seeded match of the territory game between two bots."""
    if as_json and (show or replay):
        raise ArgumentError("--show and --replay print for people, so they cannot go with --json; use --save")
    if replay:
        warn_unused(context, "with --replay", *(name for name in context.params if name not in ("replay", "show")))
        _print_game(Game.load(replay))
        return
    check_format(save, ".json")
    with progress("games", games) as advance:
        match = play_match(
            bots,
            games=games,
            board=board,
            move_seconds=move_seconds,
            move_nodes=move_nodes,
            opening_rounds=opening_rounds,
            seed=seed,
            on_game=lambda game: advance(),
        )
    if save:
        match.games[-1].save(save)
    if show:
        _print_game(match.games[-1])
    if as_json:
        print_json(match)
    else:
        _print_match(match)


def _print_game(played: Game) -> None:
    game = Game(played.board, first=played.first, seed=played.seed)
    print(f"player {game.first + 1} moves first\n{game}\n")
    for ply in range(0, len(played.moves), 2):
        game.play(played.moves[ply : ply + 2])
        print(f"round {ply // 2 + 1}: {' '.join(game.moves[ply:])}\n{game}\n")
    if game.winner is not None:
        first, second = (player.territory for player in game.players)
        print(f"player {game.winner + 1} wins: {game.ending} (territory {first} to {second})\n")


def _print_match(match: Match) -> None:
    columns = match.bots, match.wins, match.depth, match.nodes_per_second, match.slowest_move, match.faults
    print_table(
        ["bot", "wins", "median depth", "nodes a second", "slowest move (ms)", "faults"],
        [
            [bot, wins, depth and f"{depth:g}", speed and f"{speed:,.0f}", f"{slowest * 1e3:.1f}", faults]
            for bot, wins, depth, speed, slowest, faults in zip(*columns, strict=True)
        ],
    )
    print("endings:", ", ".join(f"{name.replace('_', ' ')} {count}" for name, count in match.endings.items()))
