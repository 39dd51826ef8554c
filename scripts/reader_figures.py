#!/usr/bin/env python3
"""Gives every reader ten times its usual rows, more than its limit, and a row that does not end.

Each is read by `viaduct check`, with 2 GB of memory and 20 s. Exits 1 if a target is missed.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from measuring import ROOT, Figure, show
from readers import READERS, Reader, write_companions


def confine() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def check(name: str, case: Path, status: int) -> Figure:
    start = time.perf_counter()
    done = subprocess.run(
        [ROOT / "build" / "bin" / "viaduct", "check", case],
        capture_output=True,
        preexec_fn=confine,
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
    )
    measured = f"{time.perf_counter() - start:.1f} s, status {done.returncode}"
    if done.returncode != status:
        print(done.stderr.decode(errors="replace"), file=sys.stderr)
    return Figure(name, measured, f"status {status}", done.returncode == status)


def trials(reader: Reader, folder: Path) -> Iterator[Figure]:
    for rows, status in (10 * reader.usual, 0), (reader.too_many, 2):
        if rows:
            case = reader.write(folder, reader.make(rows))
            yield check(f"{reader.name}, {rows:,} rows", case, status)
    # These say where they end, and what follows is not read.
    status = 0 if reader.name.endswith((".npy", ".safetensors")) else 2
    case = reader.write(folder, reader.make(9)[:-1] + b"1" * 200_000_000)
    yield check(f"{reader.name}, with 200 MB more in its last row", case, status)
    (folder / reader.name).unlink()


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        write_companions(Path(scratch))
        return int(not show(one for reader in READERS for one in trials(reader, Path(scratch))))


if __name__ == "__main__":
    sys.exit(main())
