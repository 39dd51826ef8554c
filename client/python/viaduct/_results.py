"""What an analysis gives: Results, Modes and History."""

import json
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np

from . import _notebook
from ._tables import Table, read_binary_table, read_table

FORMAT = 1


def _as_printed(_name: str, content: bytes) -> Table:
    """With the very numbers that the same table gives as text."""
    columns = read_binary_table(content).items()
    return {key: own.astype(np.float32).astype(str).astype(float) for key, own in columns}


READERS = {".csv": read_table, ".f32": _as_printed}


def _tables_in(folder: Path) -> list[Path]:
    """Those that the run wrote, if the folder has a record of that."""
    record = folder / ".viaduct.json"
    written = json.loads(record.read_bytes())["files"] if record.exists() else None
    return [path for path in folder.glob("*.csv") if written is None or path.name in written]


class Results(Mapping[str, Table]):
    """The tables of an analysis, by their files' names less ".csv", and its `summary`.

    A table is a dict with an array for each column. `Results(folder)` opens the results of an
    earlier run. They stay that run's when a later one takes the folder. Results of `analyse` have
    None as their `folder`.
    """

    folder: Path | None
    summary: dict[str, Any]

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = Path(folder).absolute()
        paths = self.folder / "summary.json", *_tables_in(self.folder)
        self._hold({path.name: path.read_bytes() for path in paths})
        if self.summary.get("format") != FORMAT:
            raise ValueError(f"{self.folder} holds no results that this viaduct can read")

    @classmethod
    def _of_answer(cls, files: Mapping[str, bytes]) -> Self:
        results = cls.__new__(cls)
        results.folder = None
        results._hold(files)
        return results

    def _hold(self, files: Mapping[str, bytes]) -> None:
        self.summary = json.loads(files["summary.json"])
        self._printed = files.get("verdict.txt", b"").decode(errors="replace")
        self._files = {
            name[:-4]: (READERS[name[-4:]], files[name])
            for name in sorted(files)
            if name[-4:] in READERS
        }
        self._tables: dict[str, Table] = {}

    def __getitem__(self, name: str) -> Table:
        if name not in self:
            raise KeyError(f"no table {name!r}; there are: {', '.join(self)}")
        if name not in self._tables:
            read, content = self._files[name]
            self._tables[name] = read(name, content)
        return self._tables[name]

    def __contains__(self, name: object) -> bool:
        return name in self._files

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)

    def __repr__(self) -> str:
        place = f" in {self.folder}" if self.folder else ""
        return f"<Results{place}: {', '.join(self)}>"

    def __str__(self) -> str:
        return self._printed.rstrip() or repr(self)

    def _repr_html_(self) -> str:
        return _notebook.results(self.summary, self, self._printed)


class Modes(Table):
    """The columns of modes.csv, with a row for each mode.

    `shapes` is the table of shapes along the first track. `shapes_2` is that of the second track,
    or None.
    """

    def __init__(self, files: Mapping[str, bytes]) -> None:
        super().__init__(read_table("modes", files["modes.csv"]))
        self.summary: dict[str, Any] = json.loads(files["summary.json"])
        self.shapes: Table = read_table("shapes", files["shapes.csv"])
        second = files.get("shapes_2.csv")
        self.shapes_2: Table | None = read_table("shapes_2", second) if second else None

    def __repr__(self) -> str:
        return f"<Modes at {', '.join(f'{f:.4g}' for f in self['frequency_hz'])} Hz>"

    def _repr_html_(self) -> str:
        return _notebook.modes(self, [own for own in (self.shapes, self.shapes_2) if own])


class History(Table):
    """The columns of history.csv, with a row for each time step of one crossing.

    `summary["x_m"]` gives the position at which each column was read.
    """

    def __init__(self, files: Mapping[str, bytes]) -> None:
        super().__init__(read_binary_table(files["history.f32"]))
        self.summary: dict[str, Any] = json.loads(files["summary.json"])

    def __repr__(self) -> str:
        crossing = f"{self.summary['train']} at {self.summary['speed_kmh']:g} km/h"
        return f"<History of {crossing}: {', '.join(self)}>"

    def _repr_html_(self) -> str:
        return _notebook.history(self.summary, self)
