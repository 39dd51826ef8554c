"""Units, totals, codes and slips in the tables that people give a network."""

import pytest

HEADER = "name,deck,span_m,depth,hz"
TRAIN = 'kind = "network"\n[data]\ntable = "old.csv"\ntarget = "hz"\n[training]\nepochs = 3\n'
APPLY = 'kind = "network"\nmodel = "out/model.safetensors"\n[data]\ntable = "new.csv"\n'
DECKS = ("steel", "concrete", "steel", "composite")
ROWS = [
    f"B{i},{DECKS[i % 4]},{10 + i % 7 * 3},{1 + i % 5 / 4},{9 - i % 7 + i % 5 / 2}"
    for i in range(60)
]
UNNAMED = [row.split(",", 1)[1] for row in ROWS]


def train(desk, lines, *options, status=0):
    (desk.folder / "old.csv").write_text("\n".join(lines) + "\n")
    (desk.folder / "train.toml").write_text(TRAIN)
    done = desk.call("run", "train.toml", "--out=out", *options, status=status)
    return done.stderr if status else [w for w in desk.summary()["warnings"] if ".csv:" in w]


def stray_cells(desk, lines):
    return [warning for warning in train(desk, lines) if "are no inputs" not in warning]


def apply(desk, text, status=0):
    (desk.folder / "new.csv").write_text(text)
    (desk.folder / "apply.toml").write_text(APPLY)
    done = desk.call("run", "apply.toml", "--out=new", status=status)
    return done.stderr if status else desk.column("predictions.csv", "predicted_hz", "new")


def with_cell(rows, column, cell, *numbers):
    table = [row.split(",") for row in rows]
    for number in numbers:
        table[number][column] = cell
    return [",".join(row) for row in table]


def test_a_model_that_diverged_in_its_first_epoch_is_not_applied(desk):
    wild = [f"--set=training.{key}" for key in ("optimizer=sgd", "learning_rate=1e9", "batch=2")]
    message = train(desk, [HEADER, *ROWS], *wild, status=1)
    assert "in epoch 1;" in message
    assert "It is of no use" in message
    assert "its training diverged; train it again" in apply(desk, f"{HEADER}\n{ROWS[0]}", 2)


@pytest.mark.parametrize("units", [",,m,m,Hz", "Unit,-,(m),[hands],per second", "name,deck,m,,"])
def test_a_row_of_units_is_no_example(desk, units):
    train(desk, [HEADER, *ROWS])
    clean = desk.column("history.csv", "loss")
    train(desk, [HEADER, units, *ROWS])
    assert desk.column("history.csv", "loss") == clean


@pytest.mark.parametrize("row", ["A,timber,tbd,tbd,tbd", "A,steel,nm,nm,", ",,(open),,"])
def test_a_first_row_of_other_words_is_not_dropped(desk, row):
    assert "old.csv:2: " in train(desk, [HEADER, row, *ROWS], status=2)


def test_a_stated_unit_is_converted_to_that_of_the_training(desk):
    train(desk, [HEADER, ",,,m,", *ROWS])
    clean = apply(desk, "deck,span_m,depth\nsteel,15.24,1.524\n")
    for text in (
        "deck,span_m [ft],depth (ft)\nsteel,50,5",
        "deck,span_m in ft,depth [mm]\nsteel,50,1524",
        "deck,span_m,depth\n,ft,[cm]\nsteel,50,152.4",
        "deck,Span [m],Depth [m]\nsteel,15.24,1.524",
    ):
        assert apply(desk, text) == clean, text
    faults = {
        "deck,span_m [kg],depth\nsteel,50,5": 'new.csv:1: "span_m [kg]" has the unit "kg", which',
        "deck,span_m,depth\n,yards,m\nsteel,50,5": 'new.csv:2: "span_m" has the unit "yards"',
        "deck,span_m,depth [m]\n,m,ft\nsteel,50,5": 'new.csv:2: the unit "ft" is not that of',
        "deck,span_m,depth\nsteel,tbd,tbd\nsteel,20,1": 'new.csv:2: "span_m" is "tbd"',
        "deck,span_m\nsteel,20": '"depth", which the model needs; add that column',
    }
    for text, words in faults.items():
        assert words in apply(desk, text, 2)


def test_a_stated_unit_is_refused_where_the_training_had_none(desk):
    train(desk, [HEADER, *ROWS])
    for text in ("deck,span_m,depth [ft]\nsteel,20,5", "deck,span_m,depth\nsteel,20,1.5%"):
        assert "the training's table stated none" in apply(desk, text, 2)


def test_a_training_table_may_not_give_a_column_two_units(desk):
    message = train(desk, [HEADER, ",,ft,ft,Hz", *ROWS], status=2)
    assert 'old.csv:2: the unit "ft" is not that of its heading, "span_m"' in message


def test_units_that_are_not_known_must_only_be_the_same(desk):
    train(desk, ["name,deck,span_yd,depth [hands],hz", *ROWS])
    clean = apply(desk, "deck,span_yd,depth [hands]\nsteel,20,1.5")
    assert apply(desk, "deck,Span [yd],Depth (Hands)\nsteel,20,1.5") == clean


def test_a_far_off_number_is_refused_by_its_cell(desk):
    heavy = [f"{row},{8000 + 397 * (i * 7 % 60)}" for i, row in enumerate(ROWS)]
    skewed = [f"{row},{1.25 ** (i * 7 % 60):.3f}" for i, row in enumerate(ROWS)]
    assert stray_cells(desk, [HEADER + ",traffic", *skewed]) == []
    tables = {
        'old.csv:62: "span_m" is 1122, far from': [HEADER, *ROWS, ",,1122,90,436"],
        'old.csv:5: "span_m" is -9999': [HEADER, *with_cell(ROWS, 2, "-9999", *range(3, 60, 4))],
        'old.csv:9: "hz" is 999': [HEADER, *with_cell(ROWS, 4, "999", 7)],
        'old.csv:4: "mass" is -999': [HEADER + ",mass", *with_cell(heavy, 5, "-999", 2)],
    }
    for words, lines in tables.items():
        assert words in train(desk, lines, status=2)
    two = [HEADER, *with_cell(with_cell(ROWS, 4, "999", 7), 2, "-999", 9)]
    assert 'Check also "span_m" in line 11' in train(desk, two, status=2)
    assert ':11: "span_m"' in train(desk, two, "--set=data.as_written=hz", status=2)
    train(desk, two, "--set=data.as_written=['hz', 'span_m']")
    (desk.folder / "held.csv").write_text("\n".join(two))
    assert "held.csv:9: " in train(desk, [HEADER, *ROWS], "--set=data.held_out=held.csv", status=2)


def test_a_misspelt_label_is_refused_and_a_lone_one_is_named(desk):
    assert stray_cells(desk, [HEADER, *with_cell(ROWS, 1, "timber", 4, 8)]) == []
    types = with_cell(with_cell(ROWS, 1, "Type A", *range(60)), 1, "Type B", 4, 8)
    assert stray_cells(desk, [HEADER, *types]) == []
    for label, rows in (("steel.", [4]), ("setel", [4, 8]), ("stel", [4, 8])):
        lines = [HEADER, *with_cell(ROWS, 1, label, *rows)]
        message = train(desk, lines, status=2)
        assert f'old.csv:6: in "deck", "{label}" is a label of its own' in message
        assert 'if it means "steel"' in message
    train(desk, lines, "--set=data.as_written=deck")
    often = with_cell(with_cell(ROWS, 1, "steel", *range(60)), 1, "stel", *range(4, 9))
    assert 'if it means "steel"' in train(desk, [HEADER, *often], status=2)
    [warning] = stray_cells(desk, [HEADER, *with_cell(ROWS, 1, "see notes", 4)])
    assert 'old.csv:6: in "deck", "see notes" is a label of its own' in warning


def test_numbers_with_a_unit_are_no_labels(desk):
    spans = with_cell(with_cell(ROWS, 2, "28m", *range(60)), 2, "12m", *range(1, 60, 2))
    assert '"span_m" is "28m", which is not a number' in train(desk, [HEADER, *spans], status=2)
    train(desk, [HEADER, *(row.replace("steel", "1st").replace("concrete", "1st") for row in ROWS)])


@pytest.mark.parametrize(("old", "word"), [("concrete", "Average"), ("steel", "total")])
def test_a_label_may_be_a_word_that_also_starts_a_summary(desk, old, word):
    rows = [row.replace(old, word) for row in UNNAMED]
    rows[2], rows[1] = rows[1], rows[2]
    assert train(desk, ["deck,span_m,depth,hz", *rows]) == []
    assert len(apply(desk, f"deck,span_m,depth\n{word},20,1.5")) == 1


def test_summary_rows_are_refused(desk):
    def groups(word):
        return [
            row for at in (0, 20, 40) for row in (*sorted(UNNAMED)[at : at + 20], f"{word},1,1,1")
        ]

    for line, rows in (
        (62, [*UNNAMED, "Average,19,1.5,7"]),
        (22, groups("Average")),
        (22, [*groups("Total"), "Total,3,3,3", "Source: a survey"]),
        (22, [*groups("Subtotal"), "Total,3,3,3"]),
    ):
        message = train(desk, ["deck,span_m,depth,hz", *rows], status=2)
        assert f"old.csv:{line}: the row " in message


def test_a_sheet_beside_its_workbook_is_shown_its_place(desk):
    (desk.folder / "a.toml").write_text(TRAIN.replace('"old.csv"', '"old.xlsx"\nsheet = "Spans"'))
    hint = 'write table = { file = "old.xlsx", sheet = "Spans" }'
    assert hint in desk.call("check", "a.toml", status=2).stderr
