"""Records as other programs save them, through the real program."""

import datetime
import gzip
import struct

import numpy as np
import openpyxl
import pytest

TIMES = np.arange(4000) / 200
SINCE = np.maximum(TIMES - 5, 0)
ENVELOPE = np.minimum(SINCE / 4, 1) * np.exp(-0.5 * np.maximum(SINCE - 5, 0))
DECK = 2 * ENVELOPE * np.sin(2 * np.pi * 4 * TIMES) + np.random.default_rng(1).normal(0, 1e-3, 4000)


def gzipped(path):
    rows = "".join(
        f"{1000 * t:.0f}\t{a / 9.80665 + 1:.6f}\r\n" for t, a in zip(TIMES, DECK, strict=True)
    )
    path.write_bytes(gzip.compress(f"Time [ms]\tdeck [g]\r\n{rows}".encode("utf-16")))


def workbook(path):
    book = openpyxl.Workbook()
    book.active.append(["Sensor at", 10])
    sheet = book.create_sheet("Readings")
    sheet.append(["Time", "deck [mm/s²]"])
    start = datetime.datetime.fromisoformat("2026-12-31 23:59:50")
    for time, value in zip(TIMES, DECK, strict=True):
        sheet.append([start + datetime.timedelta(seconds=time), 1000 * value])
    book.save(path)


def array(path):
    np.save(path, np.column_stack([TIMES, DECK]).astype(np.float32))


def matlab_4(path):
    with path.open("wb") as file:
        for name, values in (b"t\0", TIMES), (b"deck\0", DECK):
            file.write(
                struct.pack("<5i", 0, len(values), 1, 0, len(name)) + name + values.tobytes()
            )


@pytest.mark.parametrize(
    ("name", "save"),
    [("day.txt.gz", gzipped), ("day.xlsx", workbook), ("day.npy", array), ("day.mat", matlab_4)],
)
def test_each_format_gives_the_passage_and_its_peak(desk, name, save):
    save(desk.folder / name)
    (desk.folder / "span.toml").write_text(f"kind = 'records'\nfiles = '{name}'\n")
    desk.run()
    assert desk.column("passages.csv", "from_s") == [pytest.approx(4.7, abs=0.4)]
    assert desk.column("passages.csv", "peak_ms2") == [pytest.approx(2, abs=0.005)]  # the noise
    assert desk.table("faults.csv") == []
