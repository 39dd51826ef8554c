"""The kernels alone, beside the arithmetic that their device can do. Parts of benchmark.py."""

import subprocess
from collections.abc import Iterator

from measuring import ROOT, Figure, Runner

TEN_SPANS = [
    f"bridge.spans_m={[20] * 10}",
    "analysis.modes=30",
    f"analysis.points_m={list(range(2, 200, 4))}",
]
# Each has the samples for one core. A GPU gets 300 times as many.
JOBS = {
    "3 modes, 3 points": ("benchmark", 128, []),
    "30 modes, 50 points": ("benchmark", 16, TEN_SPANS),
    "an ICE 3 on uneven track": ("interaction_benchmark", 32, []),
}


def kernels(runner: Runner, device: str) -> Iterator[Figure]:
    """scripts/figures builds the program."""
    for name, (case, samples, changes) in JOBS.items():
        count = f"sampling.samples={samples * (1 if device == 'cpu' else 300)}"
        program = runner.program.with_name("kernel_rates")
        printed = subprocess.check_output(
            [program, device, ROOT / "configs" / f"{case}.toml", count, *changes]
        )
        crossings, operations, of_product = map(float, printed.split())
        yield Figure(f"{name}, {device}", f"{crossings:,.0f} crossings/s")
        share = 100 * operations / of_product
        rates = f"{share:.0f} % ({operations / 1e9:,.1f} of {of_product / 1e9:,.1f} G/s)"
        least = 60 if device == "cpu" or name == "3 modes, 3 points" else 40
        title = "its operations beside a matrix product's"
        yield Figure(title, rates, f"{least} %", share >= least)
