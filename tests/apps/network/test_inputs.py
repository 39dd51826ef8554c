"""A network's data in each kind of file, and what is wrong with a case."""

import gzip

import numpy as np
import pytest

DENSE = 'layers=[{type="dense", units=4, activation="softmax"}]'


def idx(array, code=8):
    return (
        bytes([0, 0, code, array.ndim]) + np.array(array.shape, ">u4").tobytes() + array.tobytes()
    )


def write_case(task, name, data):
    head, tail = (task.folder / "net.toml").read_text().split("[data]")
    keys = "".join(f"{key} = {value!r}\n" for key, value in data.items())
    (task.folder / f"{name}.toml").write_text(
        f"{head}[data]\n{keys}{tail[tail.index('[training]') :]}"
    )


def models_from(task, variants, *options):
    for name, data in variants.items():
        write_case(task, name, data)
    task.desk.call("run", *(f"{name}.toml" for name in variants), "--out=out", *options)
    return {task.model(f"out/{name}") for name in variants}


def test_every_way_to_save_images_and_labels_gives_one_model(task):
    x, y, last = task.x, task.y, task.x.transpose(0, 2, 3, 1)
    task.save(
        floats=x / np.float32(255),
        last=last.copy(),
        fortran=np.asfortranarray(x),
        first=x[:100],
        rest=x[100:] / np.float32(255),
        one_hot=np.eye(4)[y],
    )
    (task.folder / "x.gz").write_bytes(gzip.compress(idx(last)))
    (task.folder / "x.idx").write_bytes(idx((x / np.float32(255)).astype(">f4"), 13))
    (task.folder / "y-ubyte").write_bytes(idx(y.astype(np.uint8)))
    (task.folder / "hot-ubyte").write_bytes(idx(np.eye(4, dtype=np.uint8)[y]))
    (task.folder / "y.csv").write_text("Labels\r\n\r\nclass\r\n" + "".join(f"{v}\r\n" for v in y))
    (task.folder / "row.txt").write_text(" ".join(map(str, y)))
    pairs = [
        ("x.npy", "y.npy"),
        ("floats.npy", "one_hot.npy"),
        ("x.npy", "hot-ubyte"),
        ("last.npy", "y.csv"),
        ("fortran.npy", "row.txt"),
        ("x.gz", "y-ubyte"),
        ("x.idx", "y.npy"),
        (["first.npy", "rest.npy"], "y.npy"),
    ]
    variants = {f"case_{i}": {"train_x": x, "train_y": y} for i, (x, y) in enumerate(pairs)}
    assert len(models_from(task, variants)) == 1


def test_cifar_records_are_a_label_and_three_planes(task):
    records = np.random.default_rng(1).integers(256, size=(9, 3073), dtype=np.uint8)
    records[:, 0] %= 4
    records[:5].tofile(task.folder / "1.bin")
    records[5:].tofile(task.folder / "2.bin")
    task.save(x=records[:, 1:].reshape(-1, 3, 32, 32), y=records[:, 0])
    variants = {
        "arrays": {"train_x": "x.npy", "train_y": "y.npy"},
        "records": {"train_x": ["1.bin", "2.bin"]},
    }
    assert len(models_from(task, variants)) == 1


def test_a_table_is_read_however_it_was_saved(task):
    x = np.random.default_rng(1).normal(size=(129, 3)).round(4)
    task.save(x=x)
    np.savetxt(task.folder / "plain.csv", x, "%.4f", ",", header="a,b,c", comments="")
    german = (task.folder / "plain.csv").read_text().replace(",", ";").replace(".", ",")
    (task.folder / "german.csv").write_text(f"\ufeffMessung;;\n{german};;\n")
    variants = {
        name[:-4]: {"train_x": name, "train_y": "y.npy"}
        for name in ("x.npy", "plain.csv", "german.csv")
    }
    models = models_from(task, variants, f"--set={DENSE}")
    assert len({model[8 + int.from_bytes(model[:8], "little") :] for model in models}) == 1


def test_named_columns_are_matched_by_name_and_large_inputs_are_remarked_on(task):
    x = np.random.default_rng(1).normal(size=(129, 3)) * [1, 1, 1000]
    for name, order in ("train", [0, 1, 2]), ("turned", [2, 0, 1]):
        header = ",".join("abc"[column] for column in order)
        np.savetxt(
            task.folder / f"{name}.csv", x[:, order], "%.4f", ",", header=header, comments=""
        )
    data = "data={train_x='train.csv', train_y='y.npy', test_x='%s.csv'}"
    assert "its inputs reach" in task.run(DENSE, data % "train").stdout
    task.run(DENSE, data % "turned", out="turned")
    later = 'kind = "network"\nmodel = "out/model.safetensors"\ndata.test_x = "turned.csv"'
    (task.folder / "later.toml").write_text(later)
    task.run(case="later.toml", out="later")
    for out in "turned", "later":
        assert np.array_equal(task.predictions(out), task.predictions())
    (task.folder / "turned.csv").write_text("c,a,d\n1,2,3\n")
    assert 'no column "b"' in task.refusal(case="later.toml")


def test_faulty_data_are_named(task):
    x, y = task.x, task.y
    with_nan = x.astype(float)
    with_nan[7, 1, 2, 3] = np.nan
    task.save(
        high=np.where(np.arange(129) == 5, 4, y),
        half=y + 0.5,
        low=y - 1,
        few=y[1:],
        wide=np.eye(5)[y],
        with_nan=with_nan,
        square=x[:, :, :3, :3],
        scores=2 * np.eye(4)[y],
    )
    files = {
        "cut.idx": idx(x)[:-1],
        "long.idx": idx(x) + b"0",
        "cut.gz": gzip.compress(idx(x))[:-200],
        "unchecked.gz": gzip.compress(idx(x))[:-4],
        "huge.gz": gzip.compress(bytes([0, 0, 8, 2]) + b"\x20\0\0\0" * 2),
        "table.csv.gz": gzip.compress(b"1,2,3\n"),
        "cut.bin": bytes(4000),
        "cut.npy": (task.folder / "x.npy").read_bytes()[:-1],
    }
    for name, content in files.items():
        (task.folder / name).write_bytes(content)
    for change, message in {
        "train_y=high.npy": "example 5, counting from 0, has the label 4, but dense2 gives 4",
        "train_y=half.npy": "a label is a whole number from 0 to 3",
        "test_y=y.npy": "data.test_y has 129 examples, but test_x has 50",
        "train_y=low.npy": "has the label -1",
        "train_y=few.npy": "data.train_y has 128 examples, but train_x has 129",
        "train_y=wide.npy": "the last layer gives 4, but a target in wide.npy is 5",
        "train_y=scores.npy": "a target is 1, but one of scores.npy is 4",
        "train_x=with_nan.npy": "example 7, counting from 0, has an entry that is nan",
        "train_x=square.npy": 'set channels = "first" or "last"',
        "train_x=long.idx": "more entries than its header announces",
        "train_x=table.csv.gz": "one of table.csv.gz is 3",
        **{
            f"train_x={name}": "cut short"
            for name in files
            if name.startswith(("cut", "un", "huge"))
        },
    }.items():
        assert message in task.refusal(f"data.{change}"), change


@pytest.mark.parametrize("servers", [0, 1])
def test_a_packed_file_that_is_cut_short_exits_2_and_writes_nothing(task, servers):
    (task.folder / "cut.gz").write_bytes(gzip.compress(idx(task.x))[:-200])
    done = task.run("data.train_x=cut.gz", options=[f"--servers={servers}"], status=2)
    assert "cut.gz: it is cut short" in done.stderr
    assert not (task.folder / "out" / "summary.json").exists()


def test_a_faulty_layer_or_key_is_named(task):
    dense = 'type="dense", units=4'
    for layers, message in [
        (['type="max_pool", size=7'], "input gives 3 × 6 × 6, but it needs at least 3 × 7 × 7"),
        ([dense, 'type="conv", filters=1, kernel=3'], "conv1 does not fit: dense1 gives 4, but"),
        (['type="reshape", shape=[5, 5]'], "gives 3 × 6 × 6, but its shape is 5 × 5"),
        ([dense, 'type="add", inputs=["dense1", "input"]'], "gives 4, but input gives 3 × 6 × 6"),
        ([dense, f'{dense}, inputs="input"'], "no layer reads dense1"),
        ([f'{dense}, inputs="inptu"'], 'did you mean "input"?'),
        (['type="dense", unit=4'], 'did you mean "units"?'),
        (['type="dense", units=100000000'], "weights would pass the limit"),
        (['type="dropout", rate=20'], "must be a fraction"),
    ]:
        assert message in task.refusal("layers=[{" + "}, {".join(layers) + "}]")
    for change, message in {
        "training.loss=binary_cross_entropy": "end in a sigmoid",
        "training.momentum=0.9": 'needs optimizer = "sgd"',
        "training.patience=2": "needs examples to validate on",
        "training.validation=0.001": "would hold out 0 of the 129",
        "model=x.npy": "not a safetensors file",
    }.items():
        assert message in task.refusal(change), change


def test_a_model_that_does_not_fit_is_named(task):
    task.run(DENSE)
    whole = task.model()
    for content, layers, message in [
        (
            whole,
            DENSE.replace("{", '{name="fc", '),
            'no tensor "fc.weight", but others such as "dense1.bias"',
        ),
        (
            whole,
            DENSE.replace("[", '[{type="max_pool", size=2}, '),
            "is 4 × 108, but these layers and data need 4 × 27",
        ),
        (whole[:-1], DENSE, "cut short"),
        (whole.replace(b'"shape"', b'"shope"'), DENSE, "header is damaged"),
        (whole.replace(b'"viaduct_format":"1"', b'"viaduct_format":"3"'), DENSE, "a later viaduct"),
    ]:
        (task.folder / "m.safetensors").write_bytes(content)
        assert message in task.refusal("model=m.safetensors", layers)


def test_a_mask_of_bytes_is_not_taken_for_a_dark_image(task):
    task.save(mask=(task.x[:, 0] > 100).astype(np.uint8))
    layers = '--set=layers=[{type="conv", filters=1, kernel=1, activation="sigmoid"}]'
    write_case(task, "masked", {"train_x": "x.npy", "train_y": "mask.npy"})
    assert (
        "save the mask as bool" in task.desk.call("check", "masked.toml", layers, status=2).stderr
    )
