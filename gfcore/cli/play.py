"""`gfcore play`: let an agent play a level."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from gfcore.agents import play
from gfcore.cli import common, conditions
from gfcore.cli.outputs import SUFFIXES, save_outputs
from gfcore.cli.streams import remark
from gfcore.core.streams import stdout_to_stderr
from gfcore.evaluation.terms import Terms
from gfcore.physics.run import COMPLETION_BONUS, DIAMOND_BONUS, Run
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS

DEFAULT_AGENTS = {"rectangle": "thesis", "circle": "oonishi", "both": "ucm"}


def command(
    world: common.WorldArgument,
    level: common.LevelOption = 1,
    agent: Annotated[
        str | None, typer.Option("--agent", "-a", help=f"{conditions.AGENT_HELP} By default, the track's paper's.")
    ] = None,
    seed: common.SeedOption = 0,
    noise: conditions.NoiseOption = 0.0,
    lag: conditions.LagOption = "1",
    nudges: conditions.NudgesOption = 0.0,
    engine: conditions.EngineOption = "exact",
    speed_noise: conditions.SpeedNoiseOption = 0.0,
    slip: conditions.SlipOption = 0.0,
    realtime: conditions.RealtimeOption = False,
    max_seconds: common.MaxSecondsOption = DEFAULT_MAX_SECONDS,
    completion_bonus: conditions.CompletionBonusOption = COMPLETION_BONUS,
    diamond_bonus: conditions.DiamondBonusOption = DIAMOND_BONUS,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Save the run (.json), its trace or a picture.")
    ] = None,
    as_json: common.JsonOption = False,
) -> None:
    """Let an agent play a level. Exits with status 1 if the agent raises."""
    chosen = common.load_level(world, level)
    common.check_writable(out)
    if out and out.suffix.lower() not in SUFFIXES:
        common.check_format(out, ".json")
    Terms(completion_bonus, diamond_bonus)  # refuse bad bonuses before the run, not after it
    with stdout_to_stderr():  # an agent's prints must not end up in the results
        run = play(
            chosen,
            DEFAULT_AGENTS[chosen.track] if agent is None else agent,
            seed=seed,
            noise=noise,
            lag=conditions.parse_lag(lag),
            nudges=nudges,
            engine=engine,
            max_seconds=max_seconds,
            speed_noise=speed_noise,
            slip=slip,
            realtime=realtime,
        )
    if out and out.suffix.lower() in SUFFIXES:
        save_outputs(run, [out])
    elif out:
        run.save(out)
    median, p99, longest = np.percentile(run.latencies or [0.0], [50, 99, 100]).tolist()
    if as_json:
        latency = {"latency_median": median, "latency_p99": p99, "latency_max": longest}
        common.print_json(run.summary(completion_bonus, diamond_bonus) | latency | _moves(run))
    else:
        print(
            f"{run.agent}: {run.diamonds} of {len(chosen.diamonds)} diamonds in {run.seconds:.2f} s, "
            f"score {run.score(completion_bonus, diamond_bonus):.0f}\n"
            f"decisions: median {median * 1e3:.3f} ms, 99% under {p99 * 1e3:.3f} ms, longest {longest * 1e3:.3f} ms"
        )
    if run.error:
        remark(f"{run.agent} failed at frame {run.frames}: {run.error}")
        raise typer.Exit(1)


def _moves(run: Run) -> dict[str, str]:
    return {"circle": run.circle, "rectangle": run.rectangle}
