"""viaduct's cases, and its dense algebra on a GPU, on the host's cores, or on several servers.

`run` runs a case and gives its Results. Each function of the algebra takes NumPy arrays and gives
one, or takes a Matrix and gives one that stays on its devices. `on` names the devices for arrays;
by default they are this process's best.

Bad input raises ValueError or TypeError, a matrix that does not fit MemoryError, and any other
failure RuntimeError.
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
from ._cases import Results, run
from ._matrix import Devices, Matrix

__all__ = [
    "Devices",
    "Matrix",
    "Results",
    "add_identity",
    "axpy",
    "coshm",
    "cosm",
    "dot",
    "expm",
    "inverse",
    "lu",
    "multiply",
    "norm1",
    "polynomial",
    "run",
    "sinhm",
    "sinm",
    "solve",
]
