"""The schema of a case, beside the examples and the manual."""

import json
import os
import subprocess
import tomllib
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def schema():
    return json.loads(subprocess.check_output([os.environ["VIADUCT"], "schema"]))


def keys_in(node):
    if isinstance(node, dict):
        yield from node.get("properties", {})
        node = list(node.values())
    if isinstance(node, list):
        for item in node:
            yield from keys_in(item)


def test_every_example_of_a_bridge_meets_the_schema(schema):
    cases = [tomllib.loads(file.read_text()) for file in (ROOT / "configs").glob("*.toml")]
    cases.append(tomllib.loads((ROOT / "configs" / "calculix" / "deck.toml").read_text()))
    bridges = [case for case in cases if case.get("kind", "bridge") == "bridge"]
    assert len(bridges) > 15
    for case in bridges:
        jsonschema.validate(case, schema)


@pytest.mark.parametrize(
    "text",
    [
        "bridge.dampng_percent = 1",
        "bridge.mass_kg_per_m = -1",
        "bridge.segments = [{ spans_m = 3 }]",
        "bridge.EI_Nm2 = { mean = 1e10 }",
        "analysis.modes = 1000",
        "traffic.maintenance = 'none'",
        "track.layer = { rail_mass = 100 }",
    ],
)
def test_the_schema_refuses_a_wrong_key_or_value(schema, text):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(tomllib.loads(text), schema)


def test_the_manual_has_every_key(schema):
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    forms = ["`{}`", "{} = ", "{}]"]
    assert [key for key in keys_in(schema) if all(f.format(key) not in manual for f in forms)] == []
