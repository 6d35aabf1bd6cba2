"""`gfcore train`: learn the oonishi agent's table."""

import time
from pathlib import Path
from typing import Annotated

import typer

from gfcore.cli.common import JsonOption, SeedOption, check_format, print_json


def command(
    output: Annotated[Path, typer.Argument(help="Where to write the table, an .npz file.")],
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Learn the oonishi agent's jump model and controller. Seed 0 gives the shipped table."""
    check_format(output, ".npz")
    from gfcore.agents.oonishi.training import train

    began = time.perf_counter()
    table = train(seed)
    seconds = time.perf_counter() - began
    table.save(output)
    if as_json:
        print_json({"path": str(output), "gravity": table.gravity, "jump_speed": table.jump_speed, "seconds": seconds})
    else:
        print(f"gravity {table.gravity:.1f}, jump speed {table.jump_speed:.1f}; wrote {output} in {seconds:.1f} s")
