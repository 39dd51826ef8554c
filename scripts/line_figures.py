"""The time and the memory of a register of simple spans."""

import math
import random
from collections.abc import Iterator

from measuring import CORES, Figure, Run, Runner

NETWORK = """\
line.bridges = "register.csv"
[traffic]
trains = ["HSLM-A", "AVE", "ICE2", "ICE3", "Talgo350", "Thalys_single", "Thalys_double",
          "Shinkansen300", "Eurostar", "ETR_Y", "Virgin"]
line_speed_kmh = 300
"""
FATIGUE = """\
[fatigue]
traffic = "standard"
built_year = 1980
details = [{ section_modulus_m3 = 0.3, category_MPa = 71 }]
"""
# A mass in kg/m, and what each metre of the span adds to it.
MASSES = {
    "steel": (6000, 150),
    "composite": (9000, 200),
    "prestressed": (11000, 450),
    "reinforced": (11000, 450),
    "filler_beam": (11000, 450),
}


def write_register(runner: Runner, bridges: int) -> None:
    """Spans of 7 to 45 m, no two alike, with first frequencies in the code's band."""
    draw = random.Random(1)
    rows = ["name,chainage_km,spans_m,mass_kg_per_m,first_frequency_hz,type"]
    for number in range(bridges):
        span = math.exp(draw.uniform(math.log(7), math.log(45)))
        kind = draw.choice(list(MASSES))
        mass = (MASSES[kind][0] + MASSES[kind][1] * span) * draw.uniform(0.8, 1.3)
        low, high = 80 / span if span < 20 else 23.58 * span**-0.592, 94.76 * span**-0.748
        hz = low + (high - low) * draw.uniform(0.25, 0.9)
        rows.append(f"{number},{0.3 * number:.1f},{span:.3f},{mass:.0f},{hz:.2f},{kind}")
    (runner.scratch / "register.csv").write_text("\n".join(rows))


def run_network(runner: Runner, bridges: int, case: str) -> Run:
    write_register(runner, bridges)
    (runner.scratch / "network.toml").write_text(case)
    return runner.run("network.toml")


def line(runner: Runner) -> Iterator[Figure]:
    write_register(runner, 1000)
    run = runner.median_run("register.csv")
    name = f"a line of 1,000 bridges, {run.summary['crossings']:,} crossings"
    yield Figure(name, f"{run.seconds:.1f} s", "20 s", run.seconds < 20)


def network(runner: Runner) -> Iterator[Figure]:
    few, many = (run_network(runner, bridges, NETWORK) for bridges in (1000, 10_000))
    target = 60 if CORES < 16 else 10
    name = f"10,000 spans under 20 trains, on {CORES} cores"
    yield Figure(name, f"{many.seconds:.1f} s", f"{target} s", many.seconds < target)
    added = run_network(runner, 10_000, NETWORK + FATIGUE).seconds - many.seconds
    yield Figure("what fatigue adds", f"{added:.1f} s", f"{target} s", added < target)
    for role in "master", "worker":
        before, after = few.megabytes[role], many.megabytes[role]
        name = f"its {role}'s memory, for 1,000 and 10,000 bridges"
        yield Figure(name, f"{before:.0f} and {after:.0f} MB", "30 MB more", after < before + 30)
