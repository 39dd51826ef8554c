"""A search by a surrogate in Python's own process."""

from pathlib import Path

import pytest
import viaduct

KNOWN = Path(__file__).parents[1] / "peers" / "known.toml"


def test_a_surrogate_trains_in_this_process_as_in_the_program(desk):
    changes = {"sampling.method": "surrogate", "limits.acceleration_ms2": 27}
    desk.call("run", KNOWN, "--out=out", *(f"--set={key}={own}" for key, own in changes.items()))
    summary = viaduct.analyse(KNOWN, changes).summary
    assert summary["reliability"]["surrogate_model"]["error"] < 0.01
    assert summary["exceedance"] == pytest.approx(desk.summary()["exceedance"], rel=0.1)
