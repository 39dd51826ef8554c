"""What pip has installed. scripts/test-packages runs this in a new environment."""

import math
import re
import select
import subprocess
import sys
import urllib.parse
import urllib.request
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import viaduct

PREFIX = Path(sys.prefix).resolve()
CONFIGS = PREFIX / "share/viaduct/configs"
CASE = {
    "bridge": {"spans_m": [20], "mass_kg_per_m": 2e4, "EI_Nm2": 2e10, "damping_percent": 1},
    "traffic": {"trains": ["ICE3"], "speeds_kmh": [200, 250]},
}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_module_and_its_libraries_are_the_environments_own():
    viaduct.modes(CASE)
    mapped = re.findall(r"(?m)/.*/libviaduct[^/]*$", Path("/proc/self/maps").read_text())
    assert any(path.endswith("libviaduct_bridge.so") for path in mapped)
    assert all(Path(path).resolve().is_relative_to(PREFIX) for path in [viaduct.__file__, *mapped])


def test_modes_give_the_closed_form():
    exact = math.pi / (2 * 20**2) * math.sqrt(2e10 / 2e4)
    assert viaduct.modes(CASE)["frequency_hz"][0] == pytest.approx(exact, rel=1e-4)


def test_analyse_history_and_run_agree(tmp_path):
    results = viaduct.analyse(CASE)
    crossing = viaduct.history(CASE, train="ICE3", speed_kmh=250)
    assert not any(tmp_path.iterdir())
    assert "<svg" in results._repr_html_()
    peaks = results["crossings"]["max_acceleration_ms2"]
    assert np.abs(crossing["acceleration_ms2"]).max() == pytest.approx(peaks[1], rel=1e-3)
    written = viaduct.run(CASE)
    assert written["crossings"]["max_acceleration_ms2"].tolist() == peaks.tolist()
    assert (written.folder / "report.html").exists()


def test_a_matlab_record_gives_its_mode():
    """Its reader is a module that the engine must find at run time."""
    passage = np.loadtxt(CONFIGS / "data/passage_1.csv", delimiter=",", skiprows=2)
    scipy.io.savemat("passage.mat", {"t": passage[:, 0], "a": passage[:, 1], "b": passage[:, 2]})
    case = {"kind": "records", "files": ["passage.mat"], "unit": "m/s2", "train": "ICE3"}
    for analyse in viaduct.analyse, viaduct.run:
        assert analyse(case)["identified"]["frequency_hz"][0] == pytest.approx(8.1, rel=0.01)


def test_the_scipy_example_finds_a_section_that_passes():
    printed = subprocess.check_output([sys.executable, CONFIGS / "optimise_section.py"], text=True)
    assert re.search(r"verdict +passes", printed)


def test_a_type_checker_reads_the_hints():
    Path("user.py").write_text(
        "import viaduct\n"
        "reveal_type(viaduct.analyse('span.toml', {'sampling.seed': 2}))\n"
        "viaduct.history('span.toml', train={'position_m': [0]}, speed_kmh='fast')\n"
    )
    command = [sys.executable, "-m", "mypy", "--strict", "user.py"]
    printed = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    assert re.search(r'user.py:2: note: Revealed type is "viaduct\..*Results"', printed)
    assert re.findall(r'error: (?:Argument "(\w+)")?', printed) == ["speed_kmh"]


def test_the_workbench_serves_its_page_at_the_address_that_it_prints():
    command = [PREFIX / "bin/viaduct", "workbench", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=0) as workbench:
        try:
            found = None
            while not found:
                assert select.select([workbench.stdout], [], [], 30)[0]
                line = workbench.stdout.readline().decode()
                assert line, "it ended without an address"
                found = re.search(r"http://\S+", line)
            assert urllib.parse.urlsplit(found[0]).hostname in ("127.0.0.1", "localhost", "::1")
            # As a browser does, it keeps cookies and takes no proxy to its own host.
            browser = urllib.request.build_opener(
                urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
            )
            with browser.open(found[0], timeout=30) as page:
                assert page.headers.get_content_type() == "text/html"
                assert "viaduct" in page.read().decode()
        finally:
            workbench.terminate()
