#!/usr/bin/env python3
"""Measures the search for regions beside its peers.

Needs Debian's r-bioc-dss and isal. Debian lacks metilene, whose figures are measured only if
it is found.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from measuring import CORES, ROOT, Figure, Runner, show
from methylomes import (
    Design,
    Marks,
    case_text,
    coverage_rows,
    draw,
    level_rows,
    mark,
    power_at,
    regions_in,
    write_case,
)

# Of the human chromosomes 1 to 22, X and Y.
MEGABASES = [249, 242, 198, 190, 182, 171, 159, 145, 138, 134, 135, 133]
MEGABASES += [114, 107, 102, 90, 83, 80, 59, 64, 47, 51, 156, 57]
DESIGNS = {
    "four against four": Design(),
    "two against two": Design(replicates=2),
    "differences of 0.3, dispersion 0.1": Design(differences=(0.3, 0.3), dispersion=0.1),
    "replicates that drift": Design(drift=0.5),
    "two against two that drift": Design(replicates=2, drift=0.5),
}
FAINT = Design(40_000, 130, depth=10, differences=(0.08, 0.35))
FAINT_DESIGNS = {
    "steady": FAINT,
    "drifting": replace(FAINT, drift=0.5),
    "tapered": replace(FAINT, drift=0.3, tapered=True),
}
# Its longest gap, fewest sites and valley filter. A gap of 1,000 is slow.
METILENE_SETTINGS = [*product((300, 700), (5, 10), (0.7, 0.3)), (1000, 10, 0.3)]
DSS_EXAMPLE = Path("/usr/lib/R/site-library/DSS/extdata")


def run_dss(folder: Path, files: list[Path]) -> float:
    """Its seconds, without R's start. The folder gets its regions."""
    folder.mkdir(exist_ok=True)
    command = ["Rscript", ROOT / "scripts" / "dss.R", folder, *files]
    return float(subprocess.check_output(list(map(str, command))).split()[-1])


def dss_tables(folder: Path) -> list[Path]:
    """Of the folder's samples, for each setting. They are made only once."""
    if not list(folder.glob("dss/*")):
        run_dss(folder / "dss", sorted(folder.glob("*.cov")))
    return sorted(folder.glob("dss/*"))


def f_measure(marks: Marks) -> float:
    return 2 * marks.recall * marks.precision / max(marks.recall + marks.precision, 1e-9)


def accuracy(runner: Runner) -> Iterator[Figure]:
    """DSS is given the best of 12 settings, which a user who lacks the truth could not choose."""
    for name, design in DESIGNS.items():
        folder = Path(tempfile.mkdtemp(dir=runner.scratch))
        chromosome = draw(design, seed=100)
        run = runner.run(str(write_case(folder, [chromosome])))
        ours = mark(chromosome, regions_in(run.folder / "dmrs.csv"))
        run_dss(folder / "dss", sorted(folder.glob("*.cov")))
        theirs = {file.stem: mark(chromosome, regions_in(file)) for file in folder.glob("dss/*")}
        best = max(theirs, key=lambda setting: f_measure(theirs[setting]))
        least = 0 if design.drift else 0.9
        met = min(ours.recall, ours.precision) > least and f_measure(ours) >= f_measure(
            theirs[best]
        )
        measured = f"{ours.recall:.3f}, {ours.precision:.3f}"
        yield Figure(
            f"{name}: recall, precision", measured, "DSS" if design.drift else "0.9, DSS", met
        )
        for setting in ("p 1e-05, delta 0", best):
            marks = theirs[setting]
            yield Figure(f"  DSS, {setting}", f"{marks.recall:.3f}, {marks.precision:.3f}")


def metilene_lists(program: str, table: Path) -> Iterator[list[tuple[int, int]]]:
    """Its regions for each setting, ranked by each of its two tests. Its q follows one of them."""
    for distance, sites, valley in METILENE_SETTINGS:
        options = ["-M", distance, "-m", sites, "-v", valley, "-d", 0, "-X", 1, "-Y", 1]
        command = [program, *map(str, options), str(table)]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        rows = [line.split("\t") for line in lines.splitlines()]
        for least, tests in product((0.05, 0.1, 0.15), ((6, 7), (7, 6))):
            kept = [row for row in rows if abs(float(row[4])) >= least]  # as its -d does
            kept.sort(key=lambda row: [float(row[test]) for test in tests])
            yield [(int(row[1]), int(row[2])) for row in kept]


def beside_peer(name: str, ours: list[float], theirs: list[list[float]]) -> Figure:
    """The peer has a row for each of our first genomes, and a column for each setting."""
    if not theirs:
        return Figure(name, "not measured")
    best = np.array(theirs)[:, np.mean(theirs, 0).argmax()]
    gains = np.array(ours[: len(best)]) - best
    error = gains.std(ddof=1) / np.sqrt(len(gains))
    measured = f"{np.mean(best + gains):.3f}, {best.mean():.3f} ± {error:.3f}"
    return Figure(name, measured, "the peer's", gains.mean() >= 0)


def power(runner: Runner, metilene: str | None) -> Iterator[Figure]:
    """The share of faint regions found where 5 % of a program's own ranked list are false. Each
    peer has the one of its settings that is best for the design. DSS is slow, so gets 3 seeds."""
    for (name, design), replicates in product(FAINT_DESIGNS.items(), (2, 3)):
        ours = []
        peers: dict[str, list[list[float]]] = {"DSS": [], "metilene": []}
        for seed in range(200 + replicates, 1200, 100):
            chromosome = draw(replace(design, replicates=replicates), seed)
            (folder := runner.scratch / f"{name}-{seed}").mkdir(exist_ok=True)
            found = partial(power_at, chromosome, rate=0.05)
            run = runner.run(str(write_case(folder, [chromosome])))
            ours.append(found(regions_in(run.folder / "candidates.csv")))
            if len(ours) <= 3:
                peers["DSS"].append([found(regions_in(table)) for table in dss_tables(folder)])
            if metilene:
                (levels := folder / "levels.tsv").write_text(level_rows(chromosome))
                peers["metilene"].append(list(map(found, metilene_lists(metilene, levels))))
        for peer, theirs in peers.items():
            yield beside_peer(f"{name}, {replicates} replicates: viaduct, {peer}", ours, theirs)


def dss_example(runner: Runner) -> Iterator[Figure]:
    """How many of DSS's regions in its own example overlap one of our first 200 candidates."""
    (folder := runner.scratch / "example").mkdir(exist_ok=True)
    for sample, file in enumerate(sorted(DSS_EXAMPLE.glob("cond*.txt"))):
        rows = (line.split() for line in file.read_text().splitlines()[1:])
        (folder / f"{sample}.cov").write_text(
            "".join(
                f"{name}\t{at}\t{at}\t{100 * int(x) / int(n):g}\t{x}\t{int(n) - int(x)}\n"
                for name, at, n, x in rows
            )
        )
    (folder / "dmr.toml").write_text(case_text([f"{sample}.cov" for sample in range(4)]))
    ours = regions_in(runner.run(str(folder / "dmr.toml")).folder / "candidates.csv")[:200]
    tables = {table.stem: table for table in dss_tables(folder)}
    for setting, least in product(("p 1e-05, delta 0", "p 0.001, delta 0"), (0, 0.3)):
        with tables[setting].open(newline="") as table:
            theirs = [
                row for row in csv.DictReader(table) if abs(float(row["difference"])) >= least
            ]
        shared = sum(
            any(start < int(row["end"]) and int(row["start"]) < end for start, end in ours)
            for row in theirs
        )
        yield Figure(
            f"DSS, {setting}, differences of {least} or more",
            f"{shared} of {len(theirs)}",
            "70 %" if least else "",
            not least or shared >= 0.7 * len(theirs),
        )


def false_discoveries(runner: Runner) -> Iterator[Figure]:
    """With no threshold on the difference, which would hide false regions."""
    seeds = 100
    sparse = {"depth 4": Design(depth=4), "ten against ten": Design(replicates=10, drift=0.5)}
    for name, design in {**DESIGNS, **sparse}.items():
        rates = []
        for regions, count in ((0, seeds), (50, seeds // 5)):
            shares = []
            for seed in range(count):
                chromosome = draw(replace(design, sites=50_000, regions=regions), seed)
                case = write_case(runner.scratch, [chromosome])
                run = runner.run(case.name, "--set=threshold=0", "--set=min_coverage=1")
                marks = mark(chromosome, regions_in(run.folder / "dmrs.csv"))
                shares.append(marks.false_regions / max(marks.regions, 1))
                shutil.rmtree(run.folder)
            rates.append(100 * float(np.mean(shares)))
        measured = f"{rates[0]:.0f} % unplanted, {rates[1]:.1f} % planted"
        yield Figure(f"false discoveries, {name}", measured, "5 %", max(rates) <= 5)


def write_chromosome(folder: Path, index: int) -> None:
    sites = 28_000_000 * MEGABASES[index] // sum(MEGABASES)
    name = f"chr{[*range(1, 23), 'X', 'Y'][index]}"
    chromosome = draw(Design(sites, sites // 5000, replicates=3), index, name)
    for sample in range(6):
        (folder / f"{sample}.{index}.cov").write_bytes(coverage_rows(chromosome, sample))


def pack_sample(folder: Path, sample: int) -> None:
    parts = [folder / f"{sample}.{index}.cov" for index in range(len(MEGABASES))]
    with (
        (folder / f"{sample}.cov.gz").open("wb") as packed,
        subprocess.Popen(["cat", *map(str, parts)], stdout=subprocess.PIPE) as rows,
    ):
        subprocess.run(["gzip"], stdin=rows.stdout, stdout=packed, check=True)
    for part in parts[:20] + parts[21:]:  # chromosome 21 stays, for DSS
        part.unlink()


def genome_in(folder: Path) -> list[Path]:
    files = [folder / f"{sample}.cov.gz" for sample in range(6)]
    if not (folder / "genome.toml").exists():
        with ProcessPoolExecutor(min(CORES, 6)) as pool:
            list(pool.map(partial(write_chromosome, folder), range(len(MEGABASES))))
            list(pool.map(partial(pack_sample, folder), range(6)))
        (folder / "genome.toml").write_text(case_text([file.name for file in files]))
    return files


def unpacking_seconds(program: str, files: list[Path]) -> float:
    def unpack(file: Path) -> None:
        subprocess.run([program, "-dc", file], stdout=subprocess.DEVNULL, check=True)

    start = time.perf_counter()
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(unpack, files))
    return time.perf_counter() - start


def genome(runner: Runner) -> Iterator[Figure]:
    files = genome_in(runner.scratch)
    run = runner.median_run("genome.toml")
    parts = f"{run.summary['reading_seconds']:.1f} + {run.summary['searching_seconds']:.1f}"
    yield Figure(
        "28 million sites, six samples (reading + searching)", f"{run.seconds:.1f} s ({parts})"
    )
    megabytes = run.megabytes["master"]
    yield Figure("  memory", f"{megabytes:.0f} MB", "2 GB", megabytes < 2000)
    for program in ("gzip", "igzip"):
        seconds = unpacking_seconds(program, files)
        measured = f"{seconds:.1f} s; we take {run.seconds / seconds:.2f} times"
        target = "2 times" if program == "gzip" else ""
        yield Figure(f"  {program} -dc", measured, target, not target or run.seconds <= 2 * seconds)


def beside_dss(runner: Runner) -> Iterator[Figure]:
    genome_in(runner.scratch)
    files = sorted(runner.scratch.glob("?.20.cov"))
    (runner.scratch / "chr21.toml").write_text(case_text([file.name for file in files]))
    ours, theirs = runner.median_run("chr21.toml").seconds, run_dss(runner.scratch / "dss", files)
    yield Figure(
        "chromosome 21", f"{ours:.2f} s, DSS {theirs:.0f}", "20 times", theirs >= 20 * ours
    )


def schedules(runner: Runner) -> Iterator[Figure]:
    """Also with a stranger that keeps one of the servers' cores busy."""
    genome_in(runner.scratch)
    core = str(min(os.sched_getaffinity(0)))
    for name, stranger in (("idle", ["true"]), ("busy", ["taskset", "-c", core, "yes"])):
        with subprocess.Popen(stranger, stdout=subprocess.DEVNULL) as process:
            try:
                for schedule in ("queue", "static"):
                    options = f"--servers={CORES}", f"--set=schedule={schedule}"
                    runs = [runner.run("genome.toml", *options) for _ in range(3)]
                    seconds = min(run.summary["searching_seconds"] for run in runs)
                    yield Figure(
                        f"search on {CORES} servers, {name}, {schedule}", f"{seconds:.2f} s"
                    )
            finally:
                process.kill()


def main() -> None:
    parts = accuracy, dss_example, false_discoveries, genome, beside_dss, schedules
    measures: dict[str, Callable[[Runner], Iterator[Figure]]] = {
        **{part.__name__: part for part in parts},
        "power": lambda runner: power(runner, options.metilene),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="+", choices=measures)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "bin" / "viaduct")
    parser.add_argument(
        "--scratch", type=Path, help="keeps the genome and DSS's answers; needs 8 GB"
    )
    parser.add_argument(
        "--metilene",
        metavar="PROGRAM",
        default=shutil.which("metilene"),
        help="version 0.2; by default the one on PATH",
    )
    options = parser.parse_args()
    if options.metilene and not shutil.which(options.metilene):
        parser.error(f"no program {options.metilene}")
    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner(options.program, (options.scratch or Path(scratch)).resolve())
        sys.exit(not show(figure for what in options.what for figure in measures[what](runner)))


if __name__ == "__main__":
    main()
