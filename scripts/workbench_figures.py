"""Times the workbench in Chromium, from a slider's move to the frame that shows its verdict."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from selenium import webdriver  # type: ignore[import-not-found]
from selenium.webdriver.chrome.service import Service  # type: ignore[import-not-found]

ROOT = Path(__file__).parents[1]
MOVES = 15

GIRDER = """\
[bridge]
spans_m = [24, 32, 27]
mass_kg_per_m = 26000
EI_Nm2 = [1.7e11, 2.1e11, 1.7e11]
GJ_Nm2 = 1.6e11
polar_inertia_kgm2_per_m = 2.4e5
track_offsets_m = [-2.25, 2.25]
support_stiffness_N_per_m = 3e10
damping_percent = 1.3
[traffic]
trains = ["HSLM-A"]
line_speed_kmh = 300
"""

# With no move, it waits for the first verdict.
MOVE = """
const [move, done] = arguments, answer = document.getElementById("answer");
const start = performance.now();
const slider = document.getElementById("slide-bridge.spans_m");
if (move) Object.assign(slider, { value: move }).dispatchEvent(new Event("input"));
const look = () => answer.dataset.state === "current" &&
  requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
new MutationObserver(look).observe(answer, { attributes: true });
look();
"""


def milliseconds(driver: webdriver.Chrome, folder: Path, case: str) -> list[float]:
    command = [str(ROOT / "build/bin/viaduct"), "workbench", "--no-browser", case]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as program:
        try:
            assert program.stdout
            driver.get(program.stdout.readline().strip())
            times = []
            for move in range(MOVES + 1):
                times.append(float(driver.execute_async_script(MOVE, move)))
                time.sleep(0.3)
            return times[1:]
        finally:
            program.terminate()


def main() -> int:
    options = webdriver.ChromeOptions()
    for option in "--headless", "--no-sandbox", "--window-size=1366,840":
        options.add_argument(option)
    missed = False
    service = Service(str(shutil.which("chromedriver")))
    with (
        tempfile.TemporaryDirectory() as name,
        webdriver.Chrome(service=service, options=options) as driver,
    ):
        folder = Path(shutil.copytree(ROOT / "configs", Path(name, "configs")))
        (folder / "girder.toml").write_text(GIRDER)
        for case, target in ("simple_span", 100), ("girder", 1000), ("design_check", 1000):
            times = milliseconds(driver, folder, f"{case}.toml")
            median = statistics.median(times)
            print(f"{case}: {median:.0f} ms, at most {max(times):.0f}; the target is {target}")
            missed = missed or median > target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
