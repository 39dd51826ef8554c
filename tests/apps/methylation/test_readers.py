"""The same reads as each program writes them, and as people then save them."""

import gzip
import random
import struct
import zlib

import pytest
from methylomes import Design, case_text, draw

CHROMOSOMES = [draw(Design(400, 2, 2), seed, f"chr{seed}") for seed in (1, 2)]
CHROMOSOMES[1].positions += 10**8 - CHROMOSOMES[1].positions[200]  # to 1e+08, and nine digits
MODKIT = "chrom chromStart chromEnd name score strand thickStart thickEnd color valid_coverage"
MODKIT += " percent_modified count_modified count_canonical count_other_mod count_delete count_fail"
MODKIT += " count_diff count_nocall"


def sites_of(sample):
    return [
        (own.name, int(at), int(some), int(reads))
        for own in CHROMOSOMES
        for at, some, reads in zip(
            own.positions, own.methylated[sample], own.reads[sample], strict=True
        )
    ]


def lines(row, header=""):
    return lambda sites: header + "".join(row(*site) + "\n" for site in sites)


def bed_row(c, at, m, n, start=1, end=1):
    return f"{c}\t{at + start}\t{at + end}\t{100 * m / max(n, 1):.6g}\t{m}\t{n - m}"


def modkit_row(c, at, m, n, code="m", strand="+"):
    bed = f"{c}\t{at}\t{at + 1}\t{code}\t{n}\t{strand}\t{at}\t{at + 1}\t255,0,0"
    return f"{bed}\t{n} {100 * m / n:.2f} {m} {n - m} 0 0 1 0 2"


def methylkit_row(c, at, m, n, strand="F"):
    return f"{c}.{at + 1}\t{c}\t{at + 1}\t{strand}\t{n}\t{100 * m / n:.2f}\t{100 - 100 * m / n:.2f}"


def shuffled(sites):
    return random.Random(1).sample(sites, len(sites))


def blocks(text, closed=True):
    """As bgzip packs it."""
    packed = b""
    for part in [text[at : at + 999] for at in range(0, len(text), 999)] + [""] * closed:
        member = gzip.compress(part.encode())[10:]
        packed += (
            b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0"
            + struct.pack("<H", len(member) + 17)
            + member
        )
    return packed


BISMARK = lines(bed_row)
DSS = lines(lambda c, at, m, n: f"{c}\t{at + 1}\t{n}\t{m}", "chr\tpos\tN\tX\n")
HEADLESS_BEDGRAPH = lines(lambda *site: bed_row(*site, start=0))
SWAPPED = lines(lambda c, at, m, n: f"{c}\t{at + 1}\t{at + 1}\t{100 * m / n:.1f}\t{n - m}\t{m}")
TOTALS = lines(lambda c, at, m, n: f"{c}\t{at + 1}\t{at + 1}\t{100 * m / n:.1f}\t{m}\t{n}")
FORMS = {
    "gzip": lambda sites: gzip.compress(BISMARK(sites).encode()),
    "bgzip": lambda sites: blocks(BISMARK(sites)),
    "unsorted": lambda sites: BISMARK(shuffled(sites)),
    "bare_names": lambda sites: BISMARK(sites).replace("chr", ""),
    "windows": lambda sites: "\ufeff" + BISMARK(sites).replace("\n", "\r\n").rstrip(),
    "old_mac": lambda sites: BISMARK(sites).replace("\n", "\r"),
    "aligned": lambda sites: BISMARK(sites).replace("\t", " " * 400),  # and so several buffers long
    "titled": lambda sites: (
        "Tumour, lane 3\n\nChr;Start;End;%;M;U\n"
        + BISMARK(sites).replace("\t", ";").replace(".", ",").replace("\n", "\n;;;;;\n# note\n", 9)
    ),
    "swapped": lambda sites: "chr start end pct unmethylated methylated\n" + SWAPPED(sites),
    "swapped_in_words": lambda sites: (
        "#chr\tstart\tend\tlevel in %\tcount unmethylated\tcount methylated\n" + SWAPPED(sites)
    ),
    "swapped_report_from_r": lines(
        lambda c, at, m, n: f"{at} {c} {at + 1} + {n - m} {m}", "chr pos strand numTs numCs\n"
    ),
    "swapped_dss": lines(lambda c, at, m, n: f"{c} {at + 1} {m} {n}", "chr pos meth coverage\n"),
    "pandas": lambda sites: "0\t1\t2\t3\t4\t5\n" + BISMARK(sites),
    "pandas_with_index": lines(
        lambda *site: f"{site[1]}," + bed_row(*site).replace("\t", ","), ",0,1,2,3,4,5\n"
    ),
    "methyldackel": lambda sites: (
        'track type="bedGraph" description="a b"\n' + HEADLESS_BEDGRAPH(sites)
    ),
    "merged_methyldackel": lines(lambda *site: bed_row(*site, start=0, end=2)),
    "cytosine_report": lines(
        lambda c, at, m, n: (
            f"{c}\t{at + 1}\t+\t{m}\t{n - m}\tCG\tCGA\n"
            f"{c}\t{at + 2}\t-\t0\t0\tCG\tCGT\n{c}\t{at + 1}\t+\t0\t9\tCHH\tCAA"
        )
    ),
    "modkit": lines(
        lambda c, at, m, n: modkit_row(c, at, 0, n, "h") + "\n" + modkit_row(c, at, m, n)
    ),
    "modkit_header": lines(
        lambda *site: "\n".join(
            [modkit_row(*site, "m,CCGG,1")]
            + [modkit_row(*site[:2], 0, 9, code) for code in ("m,CHH,0", "m,CH,0", "m,GC,1")]
        ),
        MODKIT.replace(" ", "\t") + "\n",
    ),
    "dss": DSS,
    "dss_joined": lambda sites: DSS(sites[:400]) + DSS(sites[400:]),
    "dss_turned": lines(
        lambda c, at, m, n: f"{m}, {n}, ok, {at + 1}, {c}", "x, n, note, Pos, Chr\n"
    ),
    "dss_spaced": lambda sites: DSS(sites).replace("\t", ", "),
    "methylkit_short": lines(
        lambda *site: methylkit_row(*site).split("\t", 1)[1],
        "chr base strand coverage freqC freqT\n",
    ),
    "dss_from_r": lines(
        lambda c, at, m, n: f'"{at}","{c}",{at + 1:.8e},{n}.0,{m}', '"","chr","pos","N","X"\n'
    ),
    "dss_grouped": lines(lambda c, at, m, n: f'{c},"{at + 1:,}",{n},{m}'),
    "methylkit": lambda sites: lines(
        methylkit_row, "chrBase\tchr\tbase\tstrand\tcoverage\tfreqC\tfreqT\n"
    )(shuffled(sites)),
}


def save(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


def write(desk, name, form, keys=""):
    """A case whose first sample has that form, and the others Bismark's."""
    for sample in range(1, 4):
        save(desk.folder / f"{sample}.cov", BISMARK(sites_of(sample)))
    save(desk.folder / f"{name}.txt", form(sites_of(0)))
    return write_files_case(desk, name, [f"{name}.txt", "1.cov", "2.cov", "3.cov"], keys)


def write_files_case(desk, name, files, keys=""):
    (desk.folder / f"{name}.toml").write_text(case_text(files) + keys)
    return f"{name}.toml"


def expect_the_clean_result(desk, cases):
    desk.call("run", write(desk, "clean", BISMARK), *cases, "--out=out")
    clean = desk.table("dmrs.csv", "out/clean")
    assert len(clean) == 4
    for name in (case.removesuffix(".toml") for case in cases):
        assert desk.table("dmrs.csv", f"out/{name}") == clean, name
        assert desk.summary(f"out/{name}")["warnings"] == [], name


def test_every_format_and_habit_gives_the_clean_result(desk):
    cases = [write(desk, name, form) for name, form in FORMS.items()]
    cases.append(write(desk, "stated", HEADLESS_BEDGRAPH))
    text = (desk.folder / cases[-1]).read_text()
    save(
        desk.folder / cases[-1],
        text.replace("'stated.txt'", "{ file = 'stated.txt', format = 'MethylDackel' }"),
    )
    expect_the_clean_result(desk, cases)


def test_the_strand_the_context_and_the_modification_choose_their_rows(desk):
    def with_decoy(row, decoy, wanted):
        return lines(
            lambda c, at, m, n: row(c, at, 0, n, *decoy) + "\n" + row(c, at, m, n, *wanted)
        )

    def report_row(c, at, m, n, strand, context):
        return f"{c} {at + 1} {strand} {m} {n - m} {context} CAG"

    forms = {
        "hydroxy": (with_decoy(modkit_row, "m", "h"), 'modification = "5hmC"'),
        "reverse": (with_decoy(modkit_row, "m+", "m-"), 'strand = "reverse"'),
        "forward": (with_decoy(methylkit_row, "R", "F"), 'strand = "forward"'),
        "context": (with_decoy(report_row, ("+", "CG"), ("+", "CHG")), 'context = "CHG"'),
    }
    cases = []
    for name, (form, keys) in forms.items():
        for sample in range(4):
            save(desk.folder / f"{name}{sample}", form(sites_of(sample)))
        cases.append(write_files_case(desk, name, [f"{name}{sample}" for sample in range(4)], keys))
    expect_the_clean_result(desk, cases)


def test_hmappers_folders_give_either_modification_from_a_mixed_map_or_both_strands(desk):
    layouts = {
        "methyl": (lambda c, at, m, n: f"{at} {n - m} 3 {m} 5 1 5", ""),
        "hydroxy": (lambda c, at, m, n: f"{at} 5 1 5 {n - m} 3 {m}", 'modification = "5hmC"'),
    }
    cases = []
    for name, (row, keys) in layouts.items():
        for sample in range(4):
            (folder := desk.folder / f"{name}{sample}").mkdir()
            sites = sites_of(sample)
            maps = {
                "mix_1": sites[:400],
                "forward_1": sites[:9],
                "forward_2": sites[400::2],
                "reverse_2": sites[401::2],
                "mix_3": [],
            }
            for kind, own in maps.items():
                save(folder / f"methylation_map_{kind}.csv", lines(row)(own))
        cases.append(write_files_case(desk, name, [f"{name}{sample}" for sample in range(4)], keys))
    expect_the_clean_result(desk, cases)


def with_line(form, number, line):
    return lambda sites: "".join(
        line + "\n" if at == number else own
        for at, own in enumerate(form(sites).splitlines(True), 1)
    )


def damaged(sites):
    packed = FORMS["gzip"](sites)
    return packed[:-8] + struct.pack("<I", zlib.crc32(b"other")) + packed[-4:]


FAULTS = [
    (HEADLESS_BEDGRAPH, "", "bad.txt:1: with no track line, it cannot be told"),
    (
        lines(lambda c, at, m, n: f"{c} {at} {at + 1} {m}"),
        "",
        "bad.txt:1: this is a bedGraph of levels",
    ),
    (with_line(DSS, 1, "chr pos a b"), "", 'bad.txt:2: it cannot be told what "a" and'),
    (with_line(DSS, 1, "contig pos meth unmeth"), "", 'in place of "meth" and "unmeth"'),
    (with_line(TOTALS, 1, "chr start end pct meth coverage"), "", 'place of "meth" and "coverage"'),
    (TOTALS, "", "the percentage does not fit the two counts after it; give"),
    (SWAPPED, "", "the percentage does not fit the two counts after it; give"),
    (lines(lambda c, at, m, n: f"{c} {at} {m}"), "", "is in no format that is known"),
    (
        with_line(FORMS["methylkit"], 1, "chr start end strand coverage numCs numTs"),
        "",
        "the header does not fit the format methylkit",
    ),
    (
        lines(lambda c, at, m, n: f"{c} {at} + {n} {m}", "chr pos strand coverage numCs\n"),
        "",
        "the header does not fit the format cytosine_report",
    ),
    (
        with_line(FORMS["cytosine_report"], 1, "chr1 5 + 3x NA CG CGA"),
        "",
        'bad.txt:1: cell 4 is "3x"',
    ),
    (BISMARK, 'format = "dss"', "is no row of the format dss"),
    (with_line(DSS, 700, "chr2 5 3 4"), "", "bad.txt:700: 4 of 3 reads are methylated"),
    (
        with_line(lines(modkit_row), 9, modkit_row("1", 5, 3, 3).replace("0\t3 ", "0\t2 ")),
        "",
        ":9: 3 of 2",
    ),
    (with_line(FORMS["methylkit"], 5, "1.5 1 5 F 9 120 0"), "", 'bad.txt:5: cell 6 is "120"'),
    (with_line(BISMARK, 1, "chr1 5 5 50 -2 2"), "", 'bad.txt:1: cell 5 is "-2", where a count'),
    (with_line(BISMARK, 9, "chr1 0 0 50 2 2"), "", "where a position from 1 must be"),
    (with_line(BISMARK, 9, "chr1 1,000 1,000 50 2 2"), "", 'bad.txt:9: cell 2 is "1,000"'),
    (with_line(BISMARK, 800, "chr2 5 5 50"), "", "bad.txt:800: this row has 4 cells"),
    (with_line(BISMARK, 3, "x" * 300_000), "", "bad.txt:3: a line is over"),
    (lambda sites: FORMS["gzip"](sites)[:-20], "", "bad.txt: it is cut short"),
    (lambda sites: blocks(BISMARK(sites), closed=False), "", "bad.txt: it is cut short"),
    (damaged, "", "bad.txt: it is damaged"),
    (lambda sites: BISMARK(sites).encode("utf-16"), "", "bad.txt:1: this is not UTF-8 text"),
    (lambda sites: "", "", "bad.txt:1: it holds no row of reads"),
    (BISMARK, 'strand = "forward"', "bad.txt:1: the format bismark does not tell the strand"),
    (BISMARK, 'regions = "chr1:9-5"', 'bad.toml:4: regions has "chr1:9-5"; write it as'),
    (BISMARK, 'genes = "bad.toml"', "a row must be BED's"),
    (BISMARK, 'method = "dhunter"\nfdr = 0.1', "bad.toml:5: fdr means nothing to the method"),
]


@pytest.mark.parametrize(("form", "keys", "words"), FAULTS, ids=range(len(FAULTS)))
def test_a_fault_is_named_with_its_file_and_line(desk, form, keys, words):
    assert words in desk.call("check", write(desk, "bad", form, keys), status=2).stderr


def test_run_and_check_name_a_late_fault_a_stranger_and_a_file_in_both_groups(desk):
    faults = {
        write(
            desk, "cut", lambda sites: gzip.compress(FORMS["aligned"](sites).encode())[:-20]
        ): "cut.txt: it is cut short",
        write(
            desk, "other", lambda sites: BISMARK(sites).replace("chr", "NC_")
        ): "other.txt:1: this sample has no site in common with the controls",
        write(desk, "none", BISMARK, 'regions = "chr9"'): "none.txt:1: no row from here on",
        write_files_case(
            desk, "both", ["1.cov", "2.cov", "3.cov", "./1.cov"]
        ): "both.toml:3: controls names 1.cov, which is among the cases too",
    }
    for case, words in faults.items():
        assert words in desk.call("run", case, "--out=out", status=2).stderr
        assert not (desk.folder / "out").exists()
        assert words in desk.call("check", case, status=2).stderr


def genes(row, header="", origin=0):
    """A gene of 50 bases at the start of each chromosome."""
    return header + "".join(
        row.format(c=c, start=own.positions[0] + origin, end=own.positions[0] + 50, name=f"G {c}")
        + "\n"
        for c, own in enumerate(CHROMOSOMES, 1)
    )


def write_with_genes(desk, name, text):
    save(desk.folder / f"{name}.genes", text)
    return write(desk, name, BISMARK, f'genes = "{name}.genes"')


BED = "chr{c}\t{start}\t{end}\t{name}"
GENE_TABLES = {
    "bed": genes(BED),
    "titled": genes(BED, "Genes of the second build\n\t\t\n# chr start end name\n"),
    "r_csv": genes('"7",{c},{start},{end},"{name}"', '"","chr","start","end","name"\n'),
    "r_table": genes('"7" {c} {start} {end} "{name}"', '"V1" "V2" "V3" "V4"\n'),
    "pandas": genes("0\t{c}\t{start}\t{end}\t{name}", "\tchr\tstart\tend\tname\n"),
    "pandas_unnamed": genes("0,{c},{start},{end},{name}", ",0,1,2,3\n"),
    "name_first": genes("{name};chr{c};{start};{end}\r\n;;;", "Gene;Chr;Start;End\r\n"),
    "stranded": genes("chr{c}\t{start}\t{end}\t\t{name}", "#chrom\tstart\tend\tstrand\tgene\n"),
    "granges": genes(
        "chr{c}\t{start}\t{end}\t50\t+\t{name}", "seqnames\tstart\tend\twidth\tstrand\tsymbol\n", 1
    ),
    "biomart": genes(
        "ID{c},{start},{end},{c},{name}",
        "Gene stable ID,Gene start (bp),Gene end (bp),Chromosome/scaffold name,Gene name\n",
        1,
    ),
}


def test_genes_are_read_by_their_header_and_keep_their_whole_names(desk):
    cases = [write_with_genes(desk, name, text) for name, text in GENE_TABLES.items()]
    nameless = write_with_genes(desk, "nameless", genes("chr{c}\t{start}\t{end}\t\t0\t+"))
    desk.call("run", *cases, nameless, "--out=out")
    clean = desk.table("candidates.csv", "out/bed")
    assert {row["gene"] for row in clean} == {"G 1", "G 2"}
    for name in GENE_TABLES:
        assert desk.table("candidates.csv", f"out/{name}") == clean, name
    first = CHROMOSOMES[0].positions[0]
    assert desk.table("dmrs.csv", "out/nameless")[0]["gene"] == f"chr1:{first + 1}-{first + 50}"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (genes(BED, "chr1\tn/a\t900\tlost\n"), "bad.genes:1: a row must be"),
        (genes(BED, "chr1\t\t900\tlost\n"), "bad.genes:1: a row must be"),
        (genes("chr{c} {start} {end} G", "chr1 NA NA lost\n"), "bad.genes:1: a row must be"),
        (genes(BED, "chr\tstart\tend\tname\nchr1\tNA\tNA\tlost\n"), "bad.genes:2: a row must be"),
        (genes("{name},{start},{end},{c}", "what,from,to,where\n"), "bad.genes:1: a row must be"),
        (genes("7,{c},{start},{end},{name}"), 'told whether "7" or "1" is the chromosome'),
        (
            genes('{c} x gene {start} {end} . + . gene_id "G";', '1 x gene NA 9 gene_id "L";\n'),
            "bad.genes:1: a row must be",
        ),
    ],
    ids=range(7),
)
def test_no_gene_is_lost_or_misplaced_in_silence(desk, text, words):
    assert words in desk.call("check", write_with_genes(desk, "bad", text), status=2).stderr
