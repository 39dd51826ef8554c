"""Finds the lightest concrete box girder that passes every check, with SciPy.

Run it with the module viaduct on PYTHONPATH, or where pip has installed viaduct.
"""

import functools
import math
import sys

import viaduct
from scipy.optimize import minimize

WIDTH_M, WEB_M, DENSITY_KG_PER_M3 = 5.0, 0.35, 2500
CASE = {
    "bridge": {
        "spans_m": [30],
        "type": "prestressed",
        "E_Pa": 36e9,
        "density_kg_per_m3": DENSITY_KG_PER_M3,
        "added_mass_kg_per_m": 11000,  # the track, the cantilevers and the parapets
        "section": {"shape": "box", "width_m": WIDTH_M, "web_thickness_m": WEB_M},
    },
    "traffic": {"trains": ["HSLM"], "line_speed_kmh": 300, "maintenance": "careful"},
}
# The height and the thickness of the flanges, in m. The road below limits the height.
LOWEST, HIGHEST = (1.5, 0.22), (2.7, 0.6)


def mass_t_per_m(size):
    height, flange = size
    area = 2 * WIDTH_M * flange + 2 * WEB_M * (height - 2 * flange)
    return area * DENSITY_KG_PER_M3 / 1000


@functools.cache
def analyse(height, flange):
    section = {"height_m": height, "flange_thickness_m": flange}
    return viaduct.analyse(CASE, {"bridge": {"section": section}})


def utilisation(size):
    checks = analyse(*size).summary["checks"]
    return max(check["utilisation"] for check in checks if check["required"])


def main():
    # Resonance peaks put kinks into the utilisation, so the method is one without derivatives. It
    # may end a little outside a constraint, so it aims at 99 % and not at 100 %.
    constraints = [
        lambda size: 0.99 - utilisation(size),
        lambda size: size - LOWEST,
        lambda size: HIGHEST - size,
    ]
    found = minimize(
        mass_t_per_m,
        HIGHEST,
        method="COBYLA",
        constraints=[{"type": "ineq", "fun": own} for own in constraints],
        tol=1e-3,
        options={"rhobeg": 0.1, "maxiter": 100},
    )
    height, flange = (math.ceil(1000 * own - 0.1) / 1000 for own in found.x)

    # The verdict is that of the section as it will be drawn, in whole millimetres.
    results = analyse(height, flange)
    print(
        f"height {height:.3f} m, flanges {flange:.3f} m: {mass_t_per_m((height, flange)):.2f} t/m"
    )
    print(f"found with {analyse.cache_info().misses} analyses\n\n{results}")
    return 0 if results.summary["passed"] else 1


if __name__ == "__main__":
    sys.exit(main())
