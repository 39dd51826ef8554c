"""Simulated methylomes with planted regions, and the marking of what a program finds in them."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
Wholes = NDArray[np.int64]


@dataclass(frozen=True)
class Design:
    """Islands of close, unmethylated sites lie in a methylated sea."""

    sites: int = 200_000
    regions: int = 200  # of 10 to 60 sites
    replicates: int = 4
    depth: float = 15
    differences: tuple[float, float] = (0.3, 0.5)
    dispersion: float = 0.05  # the mean of the sites' own, which are lognormal
    drift: float = 0  # of each sample over some 30 sites, as a standard deviation of its logit
    tapered: bool = False  # whether a region's difference fades towards its ends


@dataclass
class Chromosome:
    name: str
    positions: Wholes  # from 0
    planted: Numbers  # the difference at each site
    methylated: Wholes  # a row for each sample, with the cases first
    reads: Wholes


def draw(design: Design, seed: int, name: str = "chr1") -> Chromosome:
    random = np.random.default_rng(seed)
    count = design.sites
    lengths = random.geometric(np.tile([1 / 400, 1 / 60], count // 100 + 1))
    is_island = np.resize(np.repeat(np.arange(len(lengths)) % 2 == 1, lengths), count)
    positions = 10_000 + np.cumsum(1 + random.geometric(np.where(is_island, 1 / 12, 1 / 120)))
    level = np.where(is_island, random.beta(1.5, 20, count), random.beta(10, 2, count))
    planted = np.zeros(count)
    room = count // max(design.regions, 1)
    for region in range(design.regions):
        first = region * room + int(random.integers(10, room - 70))
        run = slice(first, first + int(random.integers(10, 61)))
        planted[run] = random.uniform(*design.differences) * (-1 if level[run].mean() > 0.5 else 1)
        if design.tapered:
            planted[run] *= 1.3 * np.sqrt(np.hanning(run.stop - first + 2)[1:-1])
    level = np.clip(level, 0.005 - np.minimum(planted, 0), 0.995 - np.maximum(planted, 0))
    dispersion = np.minimum(design.dispersion * random.lognormal(-0.125, 0.5, count), 0.9)
    reads = random.poisson(design.depth, (2 * design.replicates, count))
    methylated = np.empty_like(reads)
    for sample, own in enumerate(reads):
        mean = level + planted * (sample < design.replicates)
        if design.drift:
            kernel = np.hanning(60) / np.linalg.norm(np.hanning(60))
            odds = np.exp(design.drift * np.convolve(random.normal(size=count), kernel, "same"))
            mean = mean * odds / (1 - mean + mean * odds)
        size = 1 / dispersion - 1
        methylated[sample] = random.binomial(own, random.beta(mean * size, (1 - mean) * size))
    return Chromosome(name, positions, planted, methylated, reads)


def coverage_rows(chromosome: Chromosome, sample: int) -> bytes:
    """As Bismark writes them. Each is padded with zero bytes until all are joined."""
    covered = chromosome.reads[sample] > 0
    methylated, reads = chromosome.methylated[sample, covered], chromosome.reads[sample, covered]
    side = int(reads.max(initial=0)) + 1
    counts = [(some, n) for n in range(side) for some in range(side)]
    tails = np.array([f"{100 * m / max(n, 1):.15g}\t{m}\t{n - m}\n" for m, n in counts], "S")
    leading = (chromosome.positions[covered, None] + 1) // 10 ** np.arange(8, -1, -1)
    digits = np.where(leading > 0, leading % 10 + ord("0"), 0).astype(np.uint8)
    name, tab = (
        np.tile(np.frombuffer(text.encode(), np.uint8), (len(reads), 1))
        for text in (chromosome.name, "\t")
    )
    tail = tails[reads * side + methylated, None].view(np.uint8)
    rows = np.hstack([name, tab, digits, tab, digits, tab, tail])
    return bytes(rows[rows != 0].tobytes())


def level_rows(chromosome: Chromosome) -> str:
    """As metilene reads them: a level for each sample, or a dash where it has no reads."""
    replicates = range(len(chromosome.reads) // 2)
    rows = [["chr", "pos", *(f"g{group}_{sample}" for group in (1, 2) for sample in replicates)]]
    for site, position in enumerate(chromosome.positions):
        counts = zip(chromosome.methylated[:, site], chromosome.reads[:, site], strict=True)
        levels = (f"{some / reads:.6f}" if reads else "-" for some, reads in counts)
        rows.append([chromosome.name, str(position + 1), *levels])
    return "".join("\t".join(row) + "\n" for row in rows)


def write_case(folder: Path, chromosomes: list[Chromosome]) -> Path:
    samples = len(chromosomes[0].reads)
    for sample in range(samples):
        rows = b"".join(coverage_rows(chromosome, sample) for chromosome in chromosomes)
        (folder / f"{sample}.cov").write_bytes(rows)
    case = folder / "dmr.toml"
    case.write_text(case_text([f"{sample}.cov" for sample in range(samples)]))
    return case


def case_text(files: list[str]) -> str:
    half = len(files) // 2
    return f'kind = "dmr"\ncases = {files[:half]}\ncontrols = {files[half:]}\n'


@dataclass
class Marks:
    recall: float  # by site
    precision: float
    regions: int
    false_regions: int  # with no planted site


def regions_in(table: Path) -> list[tuple[int, int]]:
    with table.open(newline="") as file:
        return [(int(row["start"]), int(row["end"])) for row in csv.DictReader(file)]


def mark(chromosome: Chromosome, regions: Iterable[tuple[int, int]]) -> Marks:
    truth = chromosome.planted != 0
    found = np.zeros_like(truth)
    runs = [slice(*np.searchsorted(chromosome.positions, ends)) for ends in regions]
    for run in runs:
        found[run] = True
    right = float((truth & found).sum())
    false = sum(not truth[run].any() for run in runs)
    return Marks(right / max(truth.sum(), 1), right / max(found.sum(), 1), len(runs), false)


def power_at(chromosome: Chromosome, ranked: Iterable[tuple[int, int]], rate: float) -> float:
    """The share of planted regions that the longest head of a ranked list finds, of the heads with
    at most that rate of false regions. A second find of a planted region counts for nothing."""
    is_planted = chromosome.planted != 0
    numbers = is_planted * np.cumsum(np.diff(is_planted, prepend=False) & is_planted)
    found: set[int] = set()
    false = best = 0
    for ends in ranked:
        own = set(numbers[slice(*np.searchsorted(chromosome.positions, ends))]) - {0}
        found |= own
        false += not own
        if false <= rate * (false + len(found)):
            best = len(found)
    return best / int(numbers.max())
