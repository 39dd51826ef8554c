"""A file of any size for each reader, and a case that reads it.

As a program, it writes small ones: the cases into one folder, and the fuzzer's seeds into another.
"""

import gzip
import io
import json
import shutil
import struct
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import openpyxl  # type: ignore[import-untyped]
from measuring import ROOT

DATA = ROOT / "configs" / "data"
TRAFFIC = "traffic = {trains = ['ICE3'], speeds_kmh = 300}\n"
BRIDGE = "bridge = {spans_m = 20, mass_kg_per_m = 2e4, EI_Nm2 = 2e10, type = 'steel'}\n"
SPAN = BRIDGE + TRAFFIC
MODES = TRAFFIC + "[bridge]\nmodel = 'modes'\nspans_m = [18, 18]\ntype = 'steel'\n"
MATRICES = TRAFFIC + "[bridge]\nmodel = 'matrices'\nspans_m = 40\ntype = 'steel'\n"
ARRAY = "kind = 'matrix'\noperation = 'transpose'\na = FILE"
NETWORK = "kind = 'network'\nlayers = [{type = 'dense', units = 10}]\n"
TRAINING = NETWORK + "training = {loss = 'mse', epochs = 1}\n"
DMR = "kind = 'dmr'\ncontrols = ['small1.cov', 'small2.cov']\n"
READS = DMR + "cases = [FILE, 'small3.cov']"


@dataclass
class Reader:
    name: str
    case: str  # with FILE for that name
    make: Callable[[int], bytes]  # of so many rows
    usual: int
    too_many: int | None = None  # None where the limit is more than a trial can write

    def write(self, folder: Path, contents: bytes) -> Path:
        (folder / self.name).write_bytes(contents)
        case = folder / f"{self.name}.toml"
        case.write_text(self.case.replace("FILE", repr(self.name)))
        return case


def rows(header: str, row: Callable[[int, int], str]) -> Callable[[int], bytes]:
    return lambda n: (header.format(n=n) + "".join(row(i, n) + "\n" for i in range(n))).encode()


def sites(form: str, header: str = "") -> Callable[[int], bytes]:
    return rows(header, lambda i, _: form.replace(" ", "\t").format(9 * i + 1, 9 * i))


def shapes(modes: int) -> Callable[[int], bytes]:
    return rows(
        "x_m" + "".join(f",mode_{mode + 1}" for mode in range(modes)) + "\n",
        lambda i, n: f"{36 * i / (n - 1)}" + f",{np.sin(2 * np.pi * i / (n - 1)):.6f}" * modes,
    )


def npy(n: int) -> bytes:
    file = io.BytesIO()
    np.save(file, np.ones((n, 10), np.float32))
    return file.getvalue()


def safetensors(n: int) -> bytes:
    def tensor(start: int, *shape: int) -> dict[str, object]:
        return {"dtype": "F32", "shape": shape, "data_offsets": [start, start + 40 * shape[-1]]}

    tensors = {"dense1.weight": tensor(0, 10, 10), "dense1.bias": {**tensor(400, 1), "shape": [10]}}
    header = json.dumps({"__metadata__": {"note": "x" * n}, **tensors}).encode()
    return struct.pack("<Q", len(header)) + header + bytes(440)


def workbook(n: int) -> bytes:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(["Bridge", "Span [m]", "Mass [t/m]", "EI [MNm2]", "Type"])
    for i in range(n):
        sheet.append([f"b {i}", 18, 20, 9000.5, "steel"])
    book.save(file := io.BytesIO())
    return file.getvalue()


BISMARK = sites("chr1 {0} {0} 25 2 6")
MARKET = rows(
    "%%MatrixMarket matrix coordinate real symmetric\n{n} {n} {n}\n",
    lambda i, _: f"{i + 1} {i + 1} 2.5",
)
READERS = [
    Reader(
        "train.csv",
        BRIDGE + "traffic = {trains = [FILE], speeds_kmh = 300}",
        rows("position_m;load_kN\n", lambda i, _: f"{i},5;170"),
        usual=60,
        too_many=1_000_000,
    ),
    Reader(
        "profile.csv",
        SPAN.replace("'ICE3'", "'Manchester'") + "track.profile = FILE",
        rows("x_m,level_mm\n", lambda i, n: f"{1000 * i / (n - 1) - 500:.4f},{i % 3 / 1000}"),
        usual=4000,
        too_many=3_000_000,
    ),
    Reader(
        "samples.csv",
        SPAN + "sampling.file = FILE",
        rows("EI_Nm2,damping_percent\n", lambda i, _: f"2e10,1.{i}"),
        usual=100_000,
    ),
    Reader(
        "line.csv",
        TRAFFIC + "line.bridges = FILE",
        rows("name,spans_m,mass_kg_per_m,EI_Nm2,type\n", lambda i, _: f'"b {i}",9+9,2e4,9e9,steel'),
        usual=200,
        too_many=1_000_000,
    ),
    Reader("line.xlsx", TRAFFIC + "line.bridges = FILE", workbook, usual=200, too_many=100_000),
    Reader(
        "frequencies.csv",
        MODES + "shapes = 'wide.csv'\nfrequencies = FILE",
        rows("mode,frequency_hz,modal_mass_kg\n", lambda i, _: f"{i + 1},{8 + 9 * i},3e5"),
        usual=25,
        too_many=1_000_000,
    ),
    Reader(
        "track_shapes.csv",
        MODES + "frequencies = 'modes.csv'\nshapes = FILE",
        shapes(5),
        usual=500,
        too_many=500_000,
    ),
    Reader(
        "track.csv",
        MATRICES + "stiffness = 'truss_stiffness.mtx'\nmass = 'truss_mass.mtx'\ntrack = FILE",
        rows("x_m,dof\n", lambda i, n: f"{40 * i / (n - 1)},{2 * (8 * i // (n - 1) % 8)}"),
        usual=500,
        too_many=1_000_000,
    ),
    Reader("matrix.mtx", ARRAY, MARKET, usual=500, too_many=1_000_000),
    Reader("matrix.csv", ARRAY, rows("", lambda i, _: f"{i},-1.5,2e3," * 3 + "1"), usual=100_000),
    Reader("matrix.npy", ARRAY, npy, usual=1_000_000),
    Reader(
        "signal.csv",
        "kind = 'wavelet'\nsignal = FILE\ncolumn = 'a'\nlevels = 2",
        rows("time_s\ta\n", lambda i, _: f"{i}\t0,5"),
        usual=100_000,
    ),
    Reader(
        "images.gz",
        TRAINING + "data = {train_x = FILE, train_y = FILE}",
        lambda n: gzip.compress(struct.pack(">III", 0x802, n, 10) + bytes(10 * n)),
        usual=60_000,
    ),
    Reader(
        "cifar.bin",
        TRAINING + "data.train_x = FILE",
        lambda n: (b"\1" + bytes(3072)) * max(1, n // 10),
        usual=100_000,
    ),
    Reader(
        "model.safetensors",
        NETWORK + "model = FILE\ndata.test_x = 'small.npy'",
        safetensors,
        usual=1000,
        too_many=100_000_000,
    ),
    Reader("bismark.cov", READS, BISMARK, usual=400_000),
    Reader("bismark.cov.gz", READS, lambda n: gzip.compress(BISMARK(n), 1), usual=400_000),
    Reader("report.txt", READS, sites("chr1 {0} + 2 6 CG CGA"), usual=400_000),
    Reader(
        "dackel.bedGraph", READS, sites("chr1 {1} {0} 25 2 6", "track type=bedGraph\n"), 400_000
    ),
    Reader("modkit.bed", READS, sites("1 {1} {0} m 8 + {1} {0} 0 8 25 2 6 0 0 0 0 0"), 400_000),
    Reader("dss.txt", READS, sites("chr1 {0} 8 2", "chr\tpos\tN\tX\n"), usual=400_000),
    Reader(
        "methylkit.txt",
        READS,
        sites("c.{0} chr1 {0} F 8 25 75", "chrBase\tchr\tbase\tstrand\tcoverage\tfreqC\tfreqT\n"),
        usual=400_000,
    ),
    Reader(
        "genes.gtf",
        DMR + "cases = ['small3.cov', 'small4.cov']\ngenes = FILE",
        rows("", lambda i, _: f'1\tx\texon\t{i + 1}\t{i + 9}\t.\t+\t.\tgene_id "g{i // 50}";'),
        usual=300_000,
    ),
    Reader(
        "genes.gff3",
        DMR + "cases = ['small3.cov', 'small4.cov']\ngenes = FILE",
        sites("1\tx\tgene\t{0}\t{0}\t.\t+\t.\tID=g{0};Name=G{0}", "##gff-version 3\n"),
        usual=60_000,
    ),
    Reader(
        "genes.bed.gz",
        DMR + "cases = ['small3.cov', 'small4.cov']\ngenes = FILE",
        lambda n: gzip.compress(sites("chr1 {1} {0} g{0}")(n), 1),
        usual=60_000,
    ),
]


def write_companions(folder: Path) -> None:
    """The other files that those cases read."""
    shutil.copytree(DATA, folder, dirs_exist_ok=True)
    (folder / "wide.csv").write_bytes(shapes(250)(9))
    (folder / "small.npy").write_bytes(npy(8))
    for number in range(1, 5):
        (folder / f"small{number}.cov").write_bytes(BISMARK(8 + number))


def model_seeds(cases: Path) -> list[tuple[str, bytes]]:
    """Each format's small models, and the tables of a deck on which a track is then laid."""
    models = ROOT / "tests" / "fuzz" / "models"
    shutil.copy(models / "nastran_mixed.bdf", cases)
    grid = [(5 * i + j + 1, 4 * i, 2 * j - 4) for i in range(4) for j in range(5)]
    tables = {
        "deck_nodes.csv": ["node,x,y,z", *(f"{n},{x},{y},0" for n, x, y in grid)],
        "deck_elements.csv": ["element,node_1,node_2,node_3,node_4"]
        + [f"{n},{n},{n + 5},{n + 6},{n + 1}" for n, x, y in grid if x < 12 and y < 4],
        "deck_modes.csv": ["mode,frequency_hz,modal_mass", "1,8,1e5"],
        "deck_shapes.csv": ["mode,node,ux,uy,uz", *(f"1,{n},0,0,{x % 12}" for n, x, _ in grid)],
        "deck_reactions.csv": ["mode,node,fx,fy,fz", "1,3,0,0,-8e8", "1,18,0,0,-8e8"],
    }
    case = TRAFFIC + f"[bridge]\nmodel = 'fe'\nfile = {list(tables)}\nunits = 'SI'\nup = 'z'\n"
    for name, lines in tables.items():
        (cases / name).write_text("\n".join(lines))
        tracks = "type = 'steel'\ntracks = [{path = [[0, 1, 0], [12, 1, 0]]}]"
        (cases / f"{name}.toml").write_text(case + tracks)
    return [(name, (cases / name).read_bytes()) for name in tables] + [
        (f"results{model.suffix}", model.read_bytes()) for model in models.iterdir()
    ]


def record_seeds() -> list[tuple[str, bytes]]:
    """A short decay, as loggers save it."""
    decay = [f"{np.sin(i) * 0.97**i:13.5E}" for i in range(120)]
    timed = ["time_s,a", *(f"{i / 20},{a}" for i, a in enumerate(decay))]
    clocked = ["Rate: 20 Hz", "Date;Time;a", ";;g"]
    clocked += [f"30.12.2026;14:03:{i / 20:05.2f};{a}" for i, a in enumerate(decay)]
    universal = ["    -1", "    58", *["NONE"] * 5, f"{1:5}{'':36}{1:10}{3:4}", "2 120 1 0 0.05 0"]
    universal += [*(f"{quantity:10}" for quantity in (17, 12, 0, 0)), *decay, "    -1"]
    return [
        (name, "\n".join(lines).encode())
        for name, lines in (
            ("record.csv", timed),
            ("record.txt", clocked),
            ("record.uff", universal),
        )
    ]


def write_seeds(cases: Path, seeds: Path) -> None:
    write_companions(cases)
    files = [(reader.name, reader.make(9)) for reader in READERS] + model_seeds(cases)
    files += record_seeds()
    for reader in READERS:
        reader.write(cases, b"")
    files += [("case.toml", path.read_bytes()) for path in (ROOT / "configs").glob("*.toml")]
    listed = {"changes": ["a=1"], "files": [{"written": "", "name": "a.toml", "bytes": 3}]}
    files += [
        ("job", f"viaduct job 1\n{json.dumps(listed)}\na=2".encode()),
        ("hosts", b"# ours\nn1:4 gpus=1\nn2 slots=8\nn2\nn[3-5]\n"),
    ]
    seeds.mkdir(exist_ok=True)
    for number, (name, contents) in enumerate(files):
        (cases / f"{name}.toml").touch()
        (seeds / f"seed{number}").write_bytes(f"{name}\n".encode() + contents)


if __name__ == "__main__":
    write_seeds(*map(Path, sys.argv[1:]))
