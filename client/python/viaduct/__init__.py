"""Railway bridges under trains, and dense algebra on a GPU, on the host's cores or on servers.

`analyse`, `modes` and `history` work in this process and write nothing. `run` starts the program,
which takes a case of any kind and also writes its report.

Each function of the algebra takes NumPy arrays and gives one, or takes a Matrix and gives one that
stays on its devices. `on` names the devices for arrays; by default they are this process's best.

Bad input raises ValueError or TypeError, work that does not fit MemoryError, and any other failure
RuntimeError.
"""

from ._algebra import (
    add_identity,
    axpy,
    coshm,
    cosm,
    dot,
    expm,
    inverse,
    lu,
    multiply,
    norm1,
    polynomial,
    sinhm,
    sinm,
    solve,
)
from ._bridges import analyse, history, modes
from ._cases import run
from ._kernels import Chunk
from ._matrix import Devices, Matrix
from ._results import History, Modes, Results

__all__ = [
    "Chunk",
    "Devices",
    "History",
    "Matrix",
    "Modes",
    "Results",
    "add_identity",
    "analyse",
    "axpy",
    "coshm",
    "cosm",
    "dot",
    "expm",
    "history",
    "inverse",
    "lu",
    "modes",
    "multiply",
    "norm1",
    "polynomial",
    "run",
    "sinhm",
    "sinm",
    "solve",
]
