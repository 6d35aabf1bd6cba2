"""The options that `play` and `evaluate` share."""

import re
from typing import Annotated

import typer

from gfcore.agents.conditions import Lag

AGENT_HELP = "thesis, kim, oonishi, ucm, gfcore or module:Class, with any options: thesis,method=greedy."
NoiseOption = Annotated[float, typer.Option(help="The most that a sensed position is off, in pixels.")]
LagOption = Annotated[str, typer.Option(help='Age of the sensors in frames: 1 to 5, a range such as 1-5, or "game".')]
NudgesOption = Annotated[float, typer.Option(help="Mean number of random sideways pushes a second.")]
SpeedNoiseOption = Annotated[float, typer.Option(help="The most that a sensed speed is off, in pixels a second.")]
SlipOption = Annotated[float, typer.Option(help="The chance, each frame, that the last move is repeated.")]
RealtimeOption = Annotated[bool, typer.Option("--realtime", help="Run the world at 100 Hz by the wall clock.")]
EngineOption = Annotated[str, typer.Option(help="The physics: exact or pymunk.")]
CompletionBonusOption = Annotated[float, typer.Option(help="Score for finishing, times the share of time left.")]
DiamondBonusOption = Annotated[float, typer.Option(help="Score for each diamond.")]


def parse_lag(text: str) -> Lag:
    if text == "game":
        return "game"
    if match := re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", text):
        return (int(match[1]), int(match[2])) if match[2] else int(match[1])
    raise typer.BadParameter(f'{text!r} is not a number of frames, a range or "game"', param_hint="'--lag'")
