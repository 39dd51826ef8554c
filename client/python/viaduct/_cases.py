"""Running a case of any kind through the program, which writes its results into a folder."""

import json
import os
import re
import subprocess
import tempfile
import threading
from os import PathLike
from pathlib import Path

from ._calls import PREFIX
from ._engine import BAD_INPUT
from ._requests import Case, Changes, request
from ._results import Results

# Threads take turns at a folder, so that each reads its own results before the next replaces them.
_turns: dict[Path, threading.Lock] = {}


def _environment() -> dict[str, str]:
    """Without MATLAB's folders, whose C++ library and MPI would win over the program's own."""
    folders = os.environ.get("LD_LIBRARY_PATH", "").split(":")
    return {**os.environ, "LD_LIBRARY_PATH": ":".join(f for f in folders if "glnxa64" not in f)}


def _call(*arguments: str | Path, error_file: Path | None = None) -> str:
    """What the program prints. It gives the reason of a failure in `error_file`, or in its log."""
    with subprocess.Popen(
        [PREFIX / "bin" / "viaduct", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=_environment(),
    ) as job:
        try:
            printed, log = (own.decode(errors="replace") for own in job.communicate())
        except KeyboardInterrupt:
            job.terminate()
            job.communicate()  # while it saves its checkpoint
            raise
    if job.returncode != 0:
        reason = re.split(r"(?m)^viaduct: ", log)[-1].strip()
        if error_file and error_file.exists():
            reason = error_file.read_text("utf-8", errors="replace")
        raise (ValueError if job.returncode == BAD_INPUT else RuntimeError)(reason)
    return printed


def _case_arguments(writing: bytes) -> list[str]:
    """By the program, so that `run` also works where the engine's libraries cannot be loaded."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "request.json").write_bytes(writing)
        _call("answer", folder / "request.json", folder, error_file=folder / "error")
        return list(json.loads((folder / "arguments").read_bytes()))


def run(
    case: Case,
    changes: Changes | None = None,
    *,
    out: str | PathLike[str] | None = None,
    workers: int | None = None,
    servers: int | None = None,
    device: str = "auto",
    resume: bool = False,
) -> Results:
    """As `viaduct run` does, with its report and its workbook.

    `case` and `changes` are those of `analyse`. A case that is a dict, and any tables of arrays,
    are saved in the subfolder `case` of the results.
    """
    name = Path(case).stem if isinstance(case, str | PathLike) else "case"
    folder = Path("results", name) if out is None else Path(out)
    options = {"out": folder, "workers": workers, "servers": servers, "device": device}
    whole = Path(case) if isinstance(case, str) else case
    writing = request("write", whole, changes, folder=folder / "case")
    with _turns.setdefault(folder.resolve(), threading.Lock()):
        printed = _call(
            "run",
            *_case_arguments(writing),
            *(f"--{key}={value}" for key, value in options.items() if value is not None),
            *(["--resume"] if resume else []),
        )
        results = Results(folder)
    results._printed = printed
    return results
