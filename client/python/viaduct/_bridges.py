"""Analysing bridges in this process."""

from os import PathLike
from typing import Any, Protocol

from numpy.typing import NDArray

from ._engine import ask
from ._progress import Progress
from ._requests import Case, Changes, request
from ._results import History, Modes, Results


class Columns(Protocol):
    """A dict of columns, or a pandas DataFrame."""

    def keys(self) -> Any: ...
    def __getitem__(self, name: Any, /) -> Any: ...


def analyse(
    case: Case,
    changes: Changes | None = None,
    *,
    threads: int | None = None,
    progress: Progress = True,
) -> Results:
    """Analyses a bridge, a line or measured records as `viaduct run` does, and writes nothing.

    `case` is the path of a case file, or a dict with its tables and keys. Columns of arrays may
    stand wherever the case names the file of a table. `changes` sets keys, as in
    {"bridge.EI_Nm2": 2e10} or {"bridge": {"EI_Nm2": 2e10}}, and None removes a key.

    `threads` is by default the number of cores. Long work shows a bar on a terminal or in a
    notebook. `progress` may be False, or a function that takes the share done, from 0 to 1.
    """
    question = request("analyse", case, changes, threads=threads, binary=True)
    return Results._of_answer(ask(question, progress))


def modes(
    case: Case,
    changes: Changes | None = None,
    *,
    sample: int | None = None,
    scenario: str | None = None,
    progress: Progress = True,
) -> Modes:
    """The modes of the mean bridge, or of a sample. The case needs no traffic.

    The other arguments are those of `analyse`.
    """
    return Modes(ask(request("modes", case, changes, sample=sample, scenario=scenario), progress))


def history(
    case: Case,
    changes: Changes | None = None,
    *,
    train: str | PathLike[str] | Columns | NDArray[Any],
    speed_kmh: float,
    sample: int | None = None,
    scenario: str | None = None,
    x_m: float | None = None,
    progress: Progress = True,
) -> History:
    """The time history of one crossing of the mean bridge, or of a sample.

    `train` is the name of a train of the case or of a built-in train, or a table of axles. Each
    load effect is read at its station nearest to `x_m`, and by default where its peak occurs. The
    case needs no traffic. The other arguments are those of `analyse`.
    """
    crossing = {"train": train, "speed_kmh": speed_kmh, "sample": sample, "scenario": scenario}
    # As text, the table would take longer to write and read than the crossing takes to solve.
    question = request("history", case, changes, **crossing, x_m=x_m, binary=True)
    return History(ask(question, progress))
