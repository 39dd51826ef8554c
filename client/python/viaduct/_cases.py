"""Running a case, and reading what it wrote."""

import contextlib
import csv
import io
import json
import os
import re
import subprocess
import threading
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._calls import PREFIX

Table = dict[str, NDArray[Any]]

BAD_INPUT = 2
FORMAT = 1
# Columns of names, which stay text also where a name looks like a number.
NAMES = re.compile(r"(.*_)?train|name|chromosome|gene|input|layer|comparison")


# Threads take turns at a folder, so that each reads its own results before the next replaces them.
_turns: dict[Path, threading.Lock] = {}


def _column(cells: list[str], are_names: bool) -> NDArray[Any]:
    if not are_names:
        for kind in int, float:
            with contextlib.suppress(ValueError, OverflowError):
                return np.array([kind(cell or "nan") for cell in cells])
    # The program guards a name that a spreadsheet would take for a formula.
    return np.array([re.sub(r"^'(?=[ \n]*[-=+@\t\r])", "", cell) for cell in cells], dtype=str)


def _tables_in(folder: Path) -> list[Path]:
    """Those that the run wrote, if the folder has a record of that."""
    record = folder / ".viaduct.json"
    written = json.loads(record.read_bytes())["files"] if record.exists() else None
    return [
        path for path in sorted(folder.glob("*.csv")) if written is None or path.name in written
    ]


class Results(Mapping[str, Table]):
    """The tables in a run's folder, by their files' names less ".csv".

    A table holds an array for each column. It stays this run's when a later one takes the folder.
    """

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = Path(folder).absolute()
        self.summary: dict[str, Any] = json.loads((self.folder / "summary.json").read_bytes())
        if self.summary.get("format") != FORMAT:
            raise ValueError(f"{self.folder} holds no results that this viaduct can read")
        self._files = {path.stem: path.read_bytes() for path in _tables_in(self.folder)}

    def __getitem__(self, name: str) -> Table:
        if name not in self:
            raise KeyError(f"no table {name!r}; there are: {', '.join(self)}")
        header, *rows = csv.reader(io.StringIO(self._files[name].decode(), newline=""))
        names = {*filter(NAMES.fullmatch, header), *(["sample"] if name == "dmr_samples" else [])}
        return {
            key: _column([row[i] for row in rows], key in names) for i, key in enumerate(header)
        }

    def __contains__(self, name: object) -> bool:
        return name in self._files

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)

    def __repr__(self) -> str:
        return f"<Results in {self.folder}: {', '.join(self)}>"


def _toml(value: object) -> str:
    if isinstance(value, np.ndarray | np.generic):
        return _toml(value.tolist())
    if isinstance(value, PathLike):
        return _toml(str(Path(value).absolute()))
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(own)}" for key, own in value.items()) + "}"
    if isinstance(value, list | tuple | range):
        return "[" + ", ".join(map(_toml, value)) + "]"
    if isinstance(value, float):
        return repr(value)
    if isinstance(value, str | int):
        return json.dumps(value, ensure_ascii=False)
    raise TypeError(f"a case cannot hold {value!r}")


def _environment() -> dict[str, str]:
    """Without MATLAB's folders, whose C++ library and MPI would win over the program's own."""
    folders = os.environ.get("LD_LIBRARY_PATH", "").split(":")
    return {**os.environ, "LD_LIBRARY_PATH": ":".join(f for f in folders if "glnxa64" not in f)}


def _call(command: list[str]) -> None:
    nothing = subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=nothing, stdout=nothing, stderr=subprocess.PIPE, env=_environment()
    ) as job:
        try:
            log = job.communicate()[1].decode(errors="replace")
        except KeyboardInterrupt:
            job.terminate()
            job.communicate()  # while it saves its checkpoint
            raise
    if job.returncode != 0:
        reason = re.split(r"(?m)^viaduct: ", log)[-1].strip()
        raise (ValueError if job.returncode == BAD_INPUT else RuntimeError)(reason)


def run(
    case: str | PathLike[str],
    changes: Mapping[str, object] | None = None,
    *,
    out: str | PathLike[str] | None = None,
    workers: int | None = None,
    servers: int | None = None,
    device: str = "auto",
    resume: bool = False,
) -> Results:
    """As `viaduct run` does. `changes` are those of --set, such as {"sampling.samples": 1000}."""
    folder = Path("results", Path(case).stem) if out is None else Path(out)
    options = {"out": folder, "workers": workers, "servers": servers, "device": device}
    command = [
        *(str(PREFIX / "bin" / "viaduct"), "run", str(Path(case).absolute())),
        *(f"--{name}={value}" for name, value in options.items() if value is not None),
        *(f"--set={key}={_toml(value)}" for key, value in (changes or {}).items()),
        *(["--resume"] if resume else []),
    ]
    with _turns.setdefault(folder.resolve(), threading.Lock()):
        _call(command)
        return Results(folder)
