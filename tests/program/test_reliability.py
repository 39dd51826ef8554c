"""How safe a bridge is, from the command line."""

import json
import math
import os
import signal
import statistics
from pathlib import Path

import pytest
from test_checkpoints import OFTEN
from test_own_solver import build
from test_report import browse

PEERS = Path(__file__).parents[1] / "peers"
NORMAL = statistics.NormalDist()
SPREAD = math.sqrt(math.log(1.01))  # of the load factor's logarithm
KNOWN = (PEERS / "known.toml").read_text()
MASS_AND_EI = ["mass_kg_per_m", "EI_Nm2"]


def sets(**tables):
    return [f"--set={name}.{k}={v}" for name, keys in tables.items() for k, v in keys.items()]


def pairs(*triples):
    return "[" + ",".join(f"{{between={list(t[:2])},coefficient={t[2]}}}" for t in triples) + "]"


@pytest.fixture
def limit_for(desk):
    """Makes span.toml the known case, and gives the limit that is passed with a probability."""
    (desk.folder / "span.toml").write_text(KNOWN)
    desk.run("--set=traffic.load_factor=1", out="unit")
    peak = desk.summary("unit")["max_acceleration_ms2"]
    return lambda p: peak * math.exp(-SPREAD * NORMAL.inv_cdf(p) - SPREAD**2 / 2)


def test_every_method_finds_a_known_probability(desk, limit_for):
    for method, samples, truth, within in (
        ("monte_carlo", 40_000, 1e-2, 1.15),
        ("latin_hypercube", 2000, 1e-2, 1.06),
        ("sobol", 4096, 1e-2, 1.15),
        ("subset", 4000, 1e-6, 2),
        ("importance", 2000, 1e-6, 1.2),
    ):
        sampling = {"method": method, "samples": samples}
        desk.run(*sets(sampling=sampling, limits={"acceleration_ms2": limit_for(truth)}))
        found = desk.summary()["exceedance"]
        assert 1 / within < found["probability"] / truth < within, method
        assert abs(found["probability"] - truth) < found["high"] - found["low"]
        assert found["evaluations"] == samples if truth > 1e-3 else found["evaluations"] <= 30_000
    [point] = desk.summary()["reliability"]["design_points"]
    assert point["probability"] == pytest.approx(1e-6, rel=0.01)
    assert point["inputs"]["load_factor"] == pytest.approx(1.5988, rel=1e-3)


@pytest.mark.parametrize("method", [{}, {"method": "subset"}, {"method": "importance"}])
def test_bridges_that_cannot_exist_do_not_count_as_safe(desk, method):
    (desk.folder / "span.toml").write_text(KNOWN)

    def run(spread, **tables):
        damping = {"damping_percent": f"{{distribution='normal', mean=1, {spread}}}"}
        desk.run(*sets(bridge=damping, limits={"acceleration_ms2": 99}, sampling=method, **tables))
        return desk.summary()

    wide = run("sd=0.3", reliability={"remedies": ["damping"]})
    assert wide["verdict"] == "incomplete"
    assert wide["exceedance"]["probability"] < 1e-9
    assert wide["exceedance"]["high"] == pytest.approx(NORMAL.cdf(-1 / 0.3), rel=0.15)
    assert wide["exceedance"]["evaluations"] < 50_000
    assert wide["reliability"]["least_added_percent"]["damping"] is None
    assert "in which damping_percent is -" in wide["not_checked"][0]["reason"]
    for spread in ("sd=0.3, low=0", "sd=0.2"):
        narrow = run(spread)
        assert narrow["verdict"] == "passes"


def test_a_network_on_a_server_chooses_what_to_simulate(desk, limit_for):
    options = sets(sampling={"method": "surrogate"}, limits={"acceleration_ms2": limit_for(1e-3)})
    done = desk.run(*options, "--servers=1")
    summary = desk.summary()
    assert summary["exceedance"]["probability"] == pytest.approx(1e-3, rel=0.15)
    assert summary["exceedance"]["evaluations"] == 525
    assert summary["reliability"]["surrogate"]["error"] < 0.01
    assert "on 200 bridges that it had not seen" in done.stdout
    assert "surrogate" in [chart["place"] for chart in browse(desk)["charts"]]


def test_sampling_goes_on_to_a_precision_and_gives_up_where_nothing_fails(desk, limit_for):
    sampling = {"precision": 0.2, "samples": 200}
    desk.run(*sets(sampling=sampling, limits={"acceleration_ms2": limit_for(0.05)}))
    found = desk.summary()["exceedance"]
    assert 0.15 < (found["high"] - found["low"]) / 2 / found["probability"] <= 0.2
    assert len(desk.table("samples.csv")) == found["evaluations"]
    done = desk.run(
        *sets(sampling=sampling | {"max_samples": 100_000}, limits={"acceleration_ms2": 99})
    )
    assert desk.summary()["exceedance"]["evaluations"] < 20_000
    assert "probability   under 0.000" in done.stdout
    assert "there is a bound and no precision" in done.stdout


def test_the_answers_agree_with_openturns(desk):
    """scripts/reliability_figures.py wrote them."""
    theirs = json.loads((PEERS / "openturns.json").read_text())
    desk.call("run", PEERS / "openturns.toml", "--out=out")
    ours = desk.summary()
    assert ours["exceedance"]["low"] < theirs["high"]
    assert ours["exceedance"]["high"] > theirs["low"]
    point = ours["reliability"]["design_points"][0]
    assert point["reliability_index"] == pytest.approx(theirs["form_index"], abs=0.02)
    assert point["inputs"] == pytest.approx(theirs["design_point"], rel=0.02)


def test_the_answers_are_the_same_on_any_workers_and_after_a_stop(desk):
    options = sets(
        sampling={"method": "subset", "samples": 600},
        traffic={"speeds_kmh": "{from=200, to=300, count=26}"},
        analysis={"modes": 1},
        reliability={"target_index": 2.5, "sensitivity_samples": 256, "remedies": "damping"},
    )
    desk.run(*options, "--workers=3", out="whole")
    process = desk.start("run", "span.toml", "--out=out", OFTEN, "--workers=1", *options)
    logbook = desk.checkpoint().with_name("trials")
    desk.wait_until(lambda: logbook.exists() and logbook.stat().st_size > 30_000)
    os.kill(process.pid, signal.SIGTERM)
    desk.finish(process, 75)
    done = desk.run(*options, "--resume")
    summary = desk.summary()
    assert summary["resumed_crossings"] > 2000 * 52
    assert desk.files() == desk.files("whole")
    assert summary["reliability"] == desk.summary("whole")["reliability"]

    assert not summary["passed"]
    assert "damping raised by" in done.stdout
    meeting = [
        row for row in desk.table("reliability.csv") if float(row["high"]) < NORMAL.cdf(-2.5)
    ]
    assert summary["reliability"]["highest_speed_kmh"] == float(meeting[-1]["speed_kmh"])
    places = {chart["place"] for chart in browse(desk)["charts"]}
    assert places >= {"fragility", "levels", "influences", "remedies"}


def test_a_bridge_that_meets_every_check_fails_by_its_target(desk, limit_for):
    limits = {"acceleration_ms2": limit_for(1e-4)}
    options = sets(limits=limits, reliability={"target_index": 4.2})
    assert (
        "fails: the reliability index is 3.7"
        in desk.run(*options, "--set=sampling.method=importance").stdout
    )
    assert "remove samples" in desk.run(*options, "--set=sampling.samples=100").stdout
    assert desk.summary()["verdict"] == "incomplete"
    assert desk.summary()["reliability"]["target_met"] is False


def test_samples_have_the_correlation_and_the_bounds_asked_for(desk):
    desk.run(
        *sets(
            bridge={
                "damping_percent": "{distribution='weibull', mean=1, cov=0.5, low=0.6, high=2}"
            },
            sampling={
                "method": "sobol",
                "samples": 2048,
                "correlations": pairs((*MASS_AND_EI, 0.7), ("Damping_Percent", "EI_Nm2", -0.4)),
            },
            analysis={"modes": 1},
        )
    )
    mass, stiffness, damping = (
        desk.column("samples.csv", key) for key in (*MASS_AND_EI, "damping_percent")
    )
    assert statistics.correlation(mass, stiffness) == pytest.approx(0.7, abs=0.01)
    assert statistics.correlation(damping, stiffness) == pytest.approx(-0.4, abs=0.015)
    assert 0.6 < min(damping) < max(damping) < 2
    assert desk.column("modes.csv", "damping_percent")[0] == pytest.approx(
        statistics.mean(damping), rel=2e-3
    )


def test_a_measured_frequency_gives_the_samples_that_weighting_the_prior_gives(desk):
    common = sets(sampling={"method": "sobol", "samples": 4096}, analysis={"modes": 1})
    desk.run(*common, out="prior")
    done = desk.run(*common, "--set=measured.first_frequency_hz={value=4.25, sd=0.08}")
    prior_hz = desk.column("samples.csv", "first_frequency_hz", "prior")
    weights = [statistics.NormalDist(4.25, 0.08).pdf(hz) for hz in prior_hz]
    for key in (*MASS_AND_EI, "first_frequency_hz"):
        prior, ours = desk.column("samples.csv", key, "prior"), desk.column("samples.csv", key)
        mean = statistics.fmean(prior, weights)
        sd = math.sqrt(statistics.fmean([(x - mean) ** 2 for x in prior], weights))
        assert statistics.fmean(ours) == pytest.approx(mean, abs=0.03 * sd)
        assert statistics.pstdev(ours) == pytest.approx(sd, rel=0.03)
    assert "updated       EI_Nm2 from 2.075e+10 ± 2.0" in done.stdout


def test_a_routine_of_ones_own_is_the_limit_state_and_feels_the_remedy(desk):
    (desk.folder / "mine.f90").write_text(
        "subroutine mine(sample, train, axles, positions, loads, speed, peaks, status, time)\n"
        "  use viaduct\n"
        "  double precision :: peaks(4)\n"
        "  peaks(1:2) = [1d-3, 12*20000/viaduct_value('mass_kg_per_m')]\n"
        "end subroutine\n"
    )
    build(desk, "mine.f90")
    desk.run(
        *sets(
            solver={"library": "mine.so", "routine": "mine"},
            sampling={"method": "importance", "samples": 400},
            reliability={"target_index": 3, "remedies": "mass", "check": "acceleration"},
        )
    )
    assert (
        16.3 < desk.summary()["reliability"]["least_added_percent"]["mass"] <= 18
    )  # exp(3.025 / 20)


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        ({"sampling": {"method": "subset", "samples": 20}}, "too few for a subset level"),
        (
            {
                "traffic": {"load_factor": "{distribution='normal', mean=1, cov=0.1}"},
                "sampling": {
                    "correlations": pairs((*MASS_AND_EI, 0.9), ("EI_Nm2", "load_factor", 0.9))
                },
            },
            "imply, or weaken all to about 7",
        ),
        ({"sampling": {"correlations": pairs((*MASS_AND_EI, 1))}}, "must lie between -0.99"),
        (
            {"sampling": {"correlations": pairs(("mas_kg_per_m", "EI_Nm2", 0.1))}},
            'did you mean "mass_kg_per_m"',
        ),
        (
            {
                "traffic": {"trains": "Manchester"},
                "track": {"irregularity": "german_low"},
                "sampling": {"method": "importance"},
            },
            "cannot allow for a drawn track profile",
        ),
        ({"sampling": {"precision": 10}}, "write 10 % as 0.1"),
        ({"reliability": {"check": "comfort"}}, "needs a train of vehicles"),
        (
            {"measured": {"first_frequency_hz": "{value=6, sd=0.1}"}},
            "the model cannot explain this",
        ),
        ({"measured": {"damping_percent": 1.2}}, "needs its error"),
        (
            {"traffic": {"load_factor": "{distribution='normal', mean=1, cov=0.1, low=2}"}},
            "next to nothing between",
        ),
        (
            {"traffic": {"load_factor": "{distribution='triangular', low=1, mode=3, high=2}"}},
            "must lie from low to high",
        ),
    ],
)
def test_bad_input_is_refused_with_its_remedy(desk, tables, words):
    assert words in desk.call("check", "span.toml", *sets(**tables), status=2).stderr


def test_a_steady_check_near_its_limit_hides_no_other(desk, limit_for):
    limit = limit_for(1e-4)
    sag = next(c for c in desk.summary("unit")["checks"] if c["name"] == "lm71_deflection")
    limits = {"acceleration_ms2": limit, "span_over_deflection": 600 * 0.97 / sag["utilisation"]}
    checks = {"check": ["acceleration", "lm71_deflection"]}
    desk.run(
        *sets(sampling={"method": "subset", "samples": 2000}, limits=limits, reliability=checks)
    )
    assert 0.5e-4 < desk.summary()["exceedance"]["probability"] < 2e-4
