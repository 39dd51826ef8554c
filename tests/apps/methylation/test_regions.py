"""What the search finds among simulated reads, and what it writes."""

import signal
import tarfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import pywt
from methylomes import Design, case_text, draw, mark, power_at, regions_in, write_case

ROOT = Path(__file__).parents[3]
SMALL = Design(sites=3000, regions=6)
COLUMNS = "chromosome,start,end,sites,case_mean,control_mean,difference,p_value,q_value"


def search(desk, chromosomes, *options, out="out"):
    done = desk.call("run", write_case(desk.folder, chromosomes), f"--out={out}", *options)
    return regions_in(desk.folder / out / "dmrs.csv"), done.stdout


def search_each(desk, chromosomes, *options):
    """Each as a case of its own, all in one run."""
    cases = []
    for number, chromosome in enumerate(chromosomes):
        (folder := desk.folder / str(number)).mkdir()
        cases.append(write_case(folder, [chromosome]).rename(folder / f"{number}.toml"))
    desk.call("run", *cases, "--out=out", *options)
    tables = (desk.folder / "out" / str(number) / "dmrs.csv" for number in range(len(cases)))
    return [mark(own, regions_in(table)) for own, table in zip(chromosomes, tables, strict=True)]


def test_planted_regions_are_found_site_by_site(desk):
    designs = [Design(40_000, 40, replicates) for replicates in (4, 2, 1)]
    for marks in search_each(desk, [draw(design, 1) for design in designs]):
        assert min(marks.recall, marks.precision) > 0.95
    assert desk.summary("out/0")["comparisons"][0]["dispersion"] == pytest.approx(0.05, rel=0.05)
    assert "with no replicates" in desk.summary("out/2")["warnings"][0]


def test_with_nothing_planted_few_searches_find_anything_even_if_replicates_drift(desk):
    designs = [Design(5000, 0, size, drift=drift) for size in (2, 4) for drift in (0, 0.7)]
    chromosomes = [draw(design, seed) for seed, design in enumerate(10 * designs)]
    found = search_each(desk, chromosomes, "--set=threshold=0")
    assert sum(marks.regions > 0 for marks in found) <= 2  # 5 % of them


def test_neither_one_odd_replicate_nor_missing_sites_make_a_region(desk):
    chromosome = draw(replace(SMALL, regions=0, replicates=2), 2)
    sea = np.flatnonzero(chromosome.methylated.sum(0) > 0.7 * chromosome.reads.sum(0))
    chromosome.methylated[0, sea[100:140]] = 0
    chromosome.reads[:2, sea[300:340]] = chromosome.reads[0, sea[500:540]] = 0
    regions, words = search(desk, [chromosome])
    assert regions == []
    assert "no region among" in words
    assert (desk.folder / "out" / "dmrs.csv").read_text() == COLUMNS + "\n"


def test_the_tables_and_tracks_hold_what_the_reads_give(desk):
    chromosome = draw(SMALL, 3)
    regions, _ = search(desk, [chromosome], "--set=min_coverage=12")
    enough = chromosome.reads >= 12
    used = enough & (enough[:4].sum(0) >= 2) & (enough[4:].sum(0) >= 2)
    levels = np.where(used, chromosome.methylated / np.maximum(chromosome.reads, 1), np.nan)
    samples = np.reshape(desk.column("dmr_samples.csv", "mean"), (-1, 8))
    bed = [row.split("\t") for row in (desk.folder / "out" / "dmrs.bed").read_text().splitlines()]
    assert len(regions) == 6
    for (start, end), row, own, line in zip(
        regions, desk.table("dmrs.csv"), samples, bed, strict=True
    ):
        assert {start, end - 1} <= set(chromosome.positions)
        run = slice(*np.searchsorted(chromosome.positions, (start, end)))
        means = np.nanmean(levels[:, run], axis=1)
        assert own == pytest.approx(means)
        assert int(row["sites"]) == used[:, run].any(0).sum()
        assert float(row["difference"]) == pytest.approx(means[:4].mean() - means[4:].mean())
        assert 0 < float(row["p_value"]) < float(row["q_value"]) < 0.05
        assert (len(line), line[:3]) == (9, ["chr1", str(start), str(end)])
    track, *steps = (desk.folder / "out" / "difference.bedGraph").read_text().splitlines()
    assert track.startswith("track type=bedGraph")
    starts, ends, differences = np.array([step.split("\t")[1:] for step in steps], float).T
    assert (starts[1:] >= ends[:-1]).all()
    places = np.searchsorted(starts, chromosome.positions, "right") - 1
    planted = [chromosome.planted[places == step].mean() for step in range(len(steps))]
    assert np.corrcoef(differences, planted)[0, 1] > 0.9


def test_each_filter_leaves_what_it_says(desk):
    chromosomes = [draw(SMALL, 4), draw(SMALL, 5, "chr2")]
    search(desk, chromosomes)
    every = desk.table("dmrs.csv")
    first = int(every[0]["start"])
    (desk.folder / "some.bed").write_text(f"1\t{first - 900}\t{int(every[0]['end']) + 900}\n")
    filters = {
        "threshold=0.4": lambda row: abs(float(row["difference"])) >= 0.4,
        "min_sites=35": lambda row: int(row["sites"]) >= 35,
        "min_density_percent=1": lambda row: (
            100 * int(row["sites"]) >= int(row["end"]) - int(row["start"])
        ),
        'regions=["2:1-9,000,000"]': lambda row: row["chromosome"] == "chr2",
        "regions=some.bed": lambda row: row == every[0],
    }
    for setting, passes in filters.items():
        desk.call("run", "dmr.toml", "--out=some", f"--set={setting}")
        expected = [int(row["start"]) for row in every if passes(row)]
        assert 0 < len(expected) < len(every), setting
        assert desk.column("dmrs.csv", "start", "some") == expected, setting
    regions, _ = search(desk, chromosomes[:1], "--set=max_gap_bp=200")
    for ends in regions:
        assert (
            np.diff(
                chromosomes[0].positions[slice(*np.searchsorted(chromosomes[0].positions, ends))]
            ).max()
            <= 200
        )
    chromosomes[1].reads[:4] = 0
    assert "only one group has reads there: chr2" in search(desk, chromosomes)[1]
    assert "lower min_coverage" in search(desk, chromosomes, "--set=min_coverage=99")[1]


def test_dhunters_method_is_a_threshold_on_the_transform_of_a_dense_signal(desk):
    chromosome = draw(Design(4000, 20, replicates=3, depth=104), 6)
    chromosome.positions = 77 + np.cumsum(np.random.default_rng(6).integers(2, 16, 4000))
    regions, _ = search(desk, [chromosome], "--set=method=dhunter")
    covered, dense = np.zeros((2, 6, chromosome.positions[-1] + 1))
    covered[:, chromosome.positions] = chromosome.reads >= 100
    dense[:, chromosome.positions] = chromosome.methylated / chromosome.reads
    origin = chromosome.positions[0]
    sums, counts = (
        pywt.wavedec(x[:, origin:], "haar", "zero", 6)[0] for x in (dense * covered, covered)
    )
    sums = np.ma.masked_where(8 * counts < 0.07 * 64, sums)
    groups = [np.ma.masked_where(x.count(0) < 1.5, x.mean(0)) for x in (sums[:3], sums[3:])]
    differences = (groups[0] - groups[1]).filled(0)
    edges = np.flatnonzero(np.diff(abs(differences) > 0.3, prepend=False, append=False)).reshape(
        -1, 2
    )
    assert len(regions) > 15
    assert regions == [(origin + 64 * first, origin + 64 * end) for first, end in edges]
    largest = [max(differences[first:end], key=abs) for first, end in edges]
    assert desk.column("dmrs.csv", "haar_difference") == pytest.approx(largest)


def comparisons_text(count):
    """The odd ones have their groups swapped."""
    files = [f"{sample}.cov" for sample in range(8)]
    groups = [case_text(files[:: 1 - 2 * (i % 2)]).split("\n", 1)[1] for i in range(count)]
    return 'kind = "dmr"\n' + "".join(
        f'[[comparisons]]\nname = "c{i}"\n{own}' for i, own in enumerate(groups)
    )


def test_results_are_the_same_on_threads_and_servers_by_either_schedule(desk):
    names = ["chrX", "chr10", "chr2"]
    case = write_case(
        desk.folder, [draw(replace(SMALL, sites=1000 * i), i, names[i - 1]) for i in (1, 2, 3)]
    )
    case.write_text(comparisons_text(2))
    desk.call("run", case, "--out=out")
    for options in (["--servers=2"], ["--servers=3", "--set=schedule=static"]):
        desk.call("run", case, "--out=other", *options)
        assert desk.files("other", "[cd]*") == desk.files(pattern="[cd]*")
    rows = desk.table("dmrs.csv")
    assert [row["comparison"] for row in rows] == 18 * ["c0"] + 18 * ["c1"]
    assert [row["chromosome"] for row in rows[:18:6]] == names[::-1]
    differences = np.reshape(desk.column("dmrs.csv", "difference"), (2, -1))
    assert differences[0] == pytest.approx(-differences[1])


@pytest.mark.parametrize("device", ["cpu", "opencl", "cuda"])
def test_the_transform_gives_the_same_bytes_on_every_device(desk, device):
    if device == "cuda" and not Path("/dev/nvidiactl").exists():
        pytest.skip("there is no GPU")
    search(desk, [draw(replace(SMALL, sites=9000), 7)], "--set=max_gap_bp=500", "--device=cpu")
    for servers in (0, 1):
        options = f"--servers={servers}", f"--device={device}", "--set=max_gap_bp=500"
        desk.call("run", "dmr.toml", "--out=other", *options)
        assert desk.summary("other")["device"] == device
        assert desk.files("other", "[cd]*") == desk.files(pattern="[cd]*")
    assert len(desk.table("candidates.csv")) > 100


def test_candidates_are_ranked_and_hold_the_regions(desk):
    chromosome = draw(Design(6000, 20, replicates=2, differences=(0.15, 0.4)), 8)
    search(desk, [chromosome])
    rows = desk.table("candidates.csv")
    assert ",".join(rows[0]) == COLUMNS
    difference, sites, p, q = (
        np.array(desk.column("candidates.csv", key))
        for key in ("difference", "sites", "p_value", "q_value")
    )
    assert (np.diff(abs(difference) * np.sqrt(-sites * np.log(p))) <= 1e-5).all()
    assert (np.diff(q[np.argsort(p)]) >= 0).all()
    called = [
        row
        for row in rows
        if abs(float(row["difference"])) >= 0.25
        and int(row["sites"]) >= 4
        and float(row["q_value"]) <= 0.05
    ]
    assert sorted(called, key=lambda row: int(row["start"])) == desk.table("dmrs.csv")
    ranked = regions_in(desk.folder / "out" / "candidates.csv")
    assert len(called) < 15 < 20 * power_at(chromosome, ranked, 0.1)
    assert (np.diff(np.ravel(sorted(ranked))) >= 0).all()  # none overlap


def test_with_no_region_the_run_says_why_and_how_deep_and_alike_the_samples_are(desk):
    chromosome = draw(replace(SMALL, regions=0, replicates=2, depth=6), 9)
    regions, words = search(desk, [chromosome])
    assert regions == []
    assert len(desk.table("candidates.csv")) > 100
    assert "chance alone gives" in words
    [comparison] = desk.summary()["comparisons"]
    report = (desk.folder / "out" / "report.html").read_text()
    assert all(reason in report for reason in comparison["why_no_region"])
    assert "a lower min_coverage" in " ".join(comparison["why_no_region"])
    enough = chromosome.reads >= 5
    compared = enough[:2].any(0) & enough[2:].any(0)
    levels = chromosome.methylated / np.maximum(chromosome.reads, 1)

    def correlation(i, j):
        return np.corrcoef(levels[[i, j]][:, compared & enough[i] & enough[j]])[0, 1]

    for i, (own, reads) in enumerate(zip(comparison["samples"], chromosome.reads, strict=True)):
        assert (own["sites"], own["covered_sites"]) == ((reads > 0).sum(), enough[i].sum())
        assert own["median_depth"] == np.median(reads[reads > 0])
        assert own["mean"] == pytest.approx(chromosome.methylated[i].sum() / reads.sum())
        assert own["correlation_within"] == pytest.approx(correlation(i, i ^ 1))
        between = (correlation(i, i ^ 2) + correlation(i, i ^ 3)) / 2
        assert own["correlation_between"] == pytest.approx(between)
    small = draw(replace(SMALL, differences=(0.15, 0.15)), 9)
    assert "significant, but below threshold = 0.25" in search(desk, [small])[1]


def test_a_sample_or_a_group_with_no_reads_in_the_regions_is_no_error(desk):
    chromosomes = [draw(SMALL, 4), draw(SMALL, 5, "chr2")]
    chromosomes[1].reads[0] = 0
    regions, words = search(desk, chromosomes, "--set=regions=chr2")
    assert len(regions) == 6
    assert "the regions have no reads of 0.cov" in words
    assert desk.column("dmr_samples.csv", "reads")[::8] == 6 * [0]
    chromosomes[1].reads[:4] = 0
    regions, words = search(desk, chromosomes, "--set=regions=chr2")
    assert regions == []
    assert "No window has enough reads" in words


def test_a_stopped_search_resumes_with_the_same_results(desk):
    case = write_case(
        desk.folder, [draw(replace(SMALL, sites=20_000), i, str(i)) for i in (1, 2, 3)]
    )
    case.write_text('method = "dhunter"\nmin_coverage = 5\n' + comparisons_text(100))
    desk.call("run", case, "--out=whole")
    process = desk.start("run", case, "--out=out", "--servers=1", "--checkpoint-every-s=0.01")
    desk.wait_until(desk.checkpoint().exists)
    process.send_signal(signal.SIGTERM)
    desk.finish(process, 75)
    desk.call("run", case, "--out=out", "--resume")
    assert 0 < desk.summary()["resumed_searches"] < 300
    assert desk.files(pattern="d*") == desk.files("whole", "d*")


def test_a_checkpoint_of_format_1_still_opens(desk):
    with tarfile.open(ROOT / "tests" / "stored" / "dmr-1.tar.xz") as stored:
        stored.extractall(desk.folder)
    desk.call("run", "dmr.toml", "--out=stopped", "--resume")
    assert desk.summary("stopped")["resumed_searches"] > 0
    assert desk.table("dmrs.csv", "stopped") == desk.table("dmrs.csv")


def test_the_example_names_the_nearest_genes_from_bed_gtf_or_gff3(desk):
    example = ROOT / "configs" / "dmr_planted.toml"
    desk.call("run", example, "--out=out")
    genes = [
        row.split() for row in (example.parent / "data" / "genes.bed").read_text().splitlines()
    ]
    rows = desk.table("dmrs.csv")
    assert len(rows) == 6
    for row in rows:
        distance, name = min(
            (max(0, int(start) - int(row["end"]) + 1, int(row["start"]) - int(end) + 1), name)
            for chromosome, start, end, name in genes
            if chromosome == row["chromosome"]
        )
        assert (row["gene"], int(row["gene_distance_bp"])) == (name, distance)
    exons = [
        f"{chromosome[3:]}\tCurated Genomic\texon\t{first}\t{first + 9}\t.\t+\t.\t"
        f'gene_id "G{name}"; gene_name "{name}";\n'
        for chromosome, start, end, name in genes
        for first in (int(end) - 9, int(start) + 1)
    ]
    copy = '{}\tx\texon\t{}\t{}\t.\t+\t.\tgene_id "COPIED"; transcript_id "T{}";\n'
    exons += [copy.format(rows[0]["chromosome"], at, at, at) for at in (1, 10**8)]
    (desk.folder / "genes.gtf").write_text("#!genome-build made up\n" + "".join(exons))
    desk.call("run", example, "--out=gtf", f"--set=genes={desk.folder / 'genes.gtf'}")
    assert desk.table("dmrs.csv", "gtf") == rows
    parts = [
        f"{chromosome}\tRefSeq\t{kind}\t{first}\t{end}\t.\t+\t.\tID=x{kind};Name={label}\r\n"
        for chromosome, start, end, name in genes
        for kind, first, label in (("region", 1, "all"), ("gene", int(start) + 1, name))
    ]
    (desk.folder / "g.gff3").write_text(f"##gff-version 3\n{''.join(parts)}##FASTA\n>1\nACGT\n")
    desk.call("run", example, "--out=gff", f"--set=genes={desk.folder / 'g.gff3'}")
    assert desk.table("dmrs.csv", "gff") == rows


def test_a_sparse_sample_and_narrow_or_absent_regions_get_warnings(desk):
    chromosome = draw(SMALL, 2)
    chromosome.reads[0, 30:] = chromosome.methylated[0, 30:] = 0
    _, words = search(desk, [chromosome], f"--set=regions=['{chromosome.name}', 'chr99']")
    assert words.count("counts at only about") == 1
    assert "no sample has the chromosome of chr99" in words
    assert "confirm it without regions" in words
