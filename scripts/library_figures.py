"""Times viaduct.history, modes and analyse in this process, beside viaduct.run.

PYTHONPATH must hold the module, as scripts/clients prints it.
"""

import statistics
import sys
import tempfile
import timeit
from collections.abc import Callable, Iterator
from functools import partial

import viaduct
from measuring import ROOT, Figure, show

SPAN = {
    "bridge": {"spans_m": [20], "mass_kg_per_m": 2e4, "EI_Nm2": 2e10, "damping_percent": 1},
    "traffic": {"trains": ["HSLM-A"], "line_speed_kmh": 250},
}
ONE_CROSSING = SPAN | {"traffic": {"trains": ["ICE3"], "speeds_kmh": [250]}}


def timed(name: str, call: Callable[[], object], calls: int, target_ms: float = 0) -> Figure:
    """The median, after a first call that loads the engine."""
    call()
    ms = 1000 * statistics.median(timeit.repeat(call, number=1, repeat=calls))
    target = f"under {target_ms:g} ms" if target_ms else ""
    return Figure(name, f"{ms:.1f} ms", target, not target_ms or ms < target_ms)


def figures(scratch: str) -> Iterator[Figure]:
    crossing = partial(viaduct.history, SPAN, train="ICE3", speed_kmh=250)
    yield timed("modes of a simple span", partial(viaduct.modes, SPAN), 51)
    yield timed(f"history of one crossing, {len(crossing()['time_s']):,} steps", crossing, 51, 5)
    cases: dict[str, dict[str, object] | str] = {
        "one crossing": dict(ONE_CROSSING),
        "a simple span under HSLM-A": dict(SPAN),
        "high_speed_span": str(ROOT / "configs" / "high_speed_span.toml"),
        "line": str(ROOT / "configs" / "line.toml"),
    }
    for name, case in cases.items():
        analyse = partial(viaduct.analyse, case, progress=False)
        run = partial(viaduct.run, case, out=tempfile.mkdtemp(dir=scratch))
        if analyse().summary["max_acceleration_ms2"] != run().summary["max_acceleration_ms2"]:
            sys.exit(f"analyse and run differ on {name}")
        yield timed(f"analyse: {name}", analyse, 9)
        yield timed(f"run: {name}", run, 3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(0 if show(figures(folder)) else 1)
