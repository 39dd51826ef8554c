"""Turning a case and its changes into the JSON that the engine reads."""

import datetime
import json
import math
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Case = str | PathLike[str] | Mapping[str, Any]
Changes = Mapping[str, Any]

# A mapping under one of these keys is a table of columns, or names the file of one.
TABLE_KEYS = {"file", "frequencies", "shapes", "track", "profile", "bridges", "records"}


def _array(array: NDArray[Any]) -> Any:
    if array.dtype.names:
        return {name: _array(array[name]) for name in array.dtype.names}
    if array.dtype.kind in "biuU" or (array.dtype.kind == "f" and np.isfinite(array).all()):
        return array.tolist()
    return _plain(array.tolist())


def _series(series: Any) -> Any:
    values = series.to_numpy()
    if values.dtype == object and hasattr(series, "isna"):  # pandas has several kinds of gap
        values = values.copy()
        values[series.isna().to_numpy()] = None
    return _array(values)


def _frame(frame: Any) -> dict[str, Any]:
    if len(set(frame.columns)) < len(frame.columns):
        raise ValueError(f"a table has two columns of one name: {list(frame.columns)}")
    # An index with a name was a column before set_index.
    names = getattr(getattr(frame, "index", None), "names", [])
    if indices := [name for name in names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(indices)
    return {str(name): _series(frame[name]) for name in frame.columns}


def _item(value: Any) -> Any:
    """In a list, NaN is an empty cell."""
    return None if isinstance(value, float | np.floating) and math.isnan(value) else _plain(value)


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float | np.floating):
        # JSON has no such numbers. The engine refuses the word, and names the key.
        return float(value) if math.isfinite(value) else str(float(value))
    if isinstance(value, Mapping):
        return {str(key): _plain(own) for key, own in value.items()}
    if isinstance(value, list | tuple | range):
        return [_item(own) for own in value]
    if isinstance(value, np.ndarray):
        return _array(value)
    if isinstance(value, np.integer | np.bool_):
        return value.item()
    if isinstance(value, PathLike):
        return str(Path(value).absolute())
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, datetime.date):
        return value.isoformat()
    if hasattr(value, "to_numpy"):
        return _frame(value) if hasattr(value, "columns") else _series(value)
    raise TypeError(f"a case cannot hold {value!r}")


def _is_one_value(key: str, mapping: Mapping[str, Any]) -> bool:
    """Whether it is a distribution, a range or a table, whose old keys must not stay."""
    keys = {str(own).lower() for own in mapping}
    return "distribution" in keys or keys >= {"from", "to"} or key.lower() in TABLE_KEYS


def _merged(table: str, changes: Changes) -> Iterator[tuple[str, Any]]:
    for key, value in changes.items():
        if isinstance(value, Mapping) and "." not in key and not _is_one_value(key, value):
            yield from _merged(f"{table}.{key}", value)
        else:
            yield f"{table}.{key}", value


def _dotted(changes: Changes) -> dict[str, Any]:
    """A nested change touches only the keys that it names. A dotted key is replaced whole."""
    if not isinstance(changes, Mapping):
        raise TypeError(f'changes must be a dict such as {{"bridge.EI_Nm2": 2e10}}: {changes!r}')
    dotted: dict[str, Any] = {}
    for key, value in changes.items():
        is_nested = isinstance(value, Mapping) and "." not in key
        dotted.update(_merged(key, value) if is_nested else [(key, value)])
    return dotted


def request(ask: str, case: Case, changes: Changes | None, **options: object) -> bytes:
    """Options that are None are left to their defaults."""
    if not isinstance(case, str | PathLike | Mapping):
        raise TypeError(f"a case must be a path or a dict, not {type(case).__name__}")
    members = {"ask": ask, "case": case, "changes": None if changes is None else _dotted(changes)}
    given = {key: value for key, value in (members | options).items() if value is not None}
    return json.dumps(_plain(given)).encode()
