"""Whom the workbench answers, and which files it touches."""

import io
import socket
from pathlib import Path

import openpyxl
import pytest


def test_it_listens_on_loopback_alone_and_on_a_port_of_its_own(bench):
    listening = [
        words[1]
        for table in ("tcp", "tcp6")
        for words in map(str.split, Path("/proc/net", table).read_text().splitlines())
        if words[1].endswith(f":{bench.port:04X}") and words[3] == "0A"
    ]
    assert listening == [f"0100007F:{bench.port:04X}"]
    assert (
        "choose another --port"
        in bench.desk.call("workbench", f"--port={bench.port}", status=2).stderr
    )


@pytest.mark.parametrize(
    ("name", "body"), [("", None), ("report.html", None), ("start", "{}"), ("upload", "x")]
)
def test_a_request_needs_the_token_and_our_own_host_and_origin(bench, name, body):
    for token in "", bench.token[:-1], bench.token + "0":
        assert bench.send(name, body, token=token)[0] == 403
    for header in (
        {"Host": f"localhost.example:{bench.port}"},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{bench.port + 1}"},
    ):
        assert bench.send(name, body, header)[0] == 403
    own = f"localhost:{bench.port}"
    assert bench.send(name, body, {"Host": own, "Origin": f"http://{own}"})[0] != 403


def test_the_browser_is_never_given_the_token_on_a_command_line(desk):
    desk.write_program(
        "xdg-open", 'echo "$1" >given; stat -c %a "${1%/*}" >mode; cp "$1" lead; touch done'
    )
    process = desk.start("workbench")
    address = process.stdout.readline().strip()
    desk.wait_until((desk.folder / "done").exists)
    process.terminate()
    desk.finish(process, 0)
    given = (desk.folder / "given").read_text().strip()
    assert address in (desk.folder / "lead").read_text()
    assert address.split("=")[1] not in given
    assert (desk.folder / "mode").read_text() == "700\n"
    assert not Path(given).exists()


def test_nothing_outside_the_folder_is_read_or_written(bench):
    train = bench.outside / "train.csv"
    train.write_text("position_m,load_kN\n0,100\n")
    (bench.folder / "up").symlink_to(bench.outside)
    (bench.folder / "nowhere.toml").symlink_to(bench.outside / "new.toml")
    text = bench.case.read_text()
    for way in "..", "up", str(bench.outside), "missing/../up":
        assert "outside" in bench.refusal("open", path=f"{way}/span.toml")
        assert "outside" in bench.refusal("save", path=f"{way}/new.toml", text=text, known=None)
        assert "outside" in bench.study(text.replace("HSLM-A1", f"{way}/train.csv"))["error"]
        assert bench.send("upload", "x", case=f"{way}/a.toml", name="new.csv")[0] == 400
        assert bench.send("upload", "x", case="river.toml", name=f"{way}/new.csv")[0] == 400
    assert "outside" in bench.refusal("save", path="nowhere.toml", text=text, known=None)
    assert "outside" in bench.study(text.replace("HSLM-A1", r"..\\TRAIN.csv"))["error"]
    bench.refusal("keep", id="../../new", revision=1)
    assert not list(bench.outside.glob("new*"))
    assert bench.ask("start")["cases"] == ["river.toml"]
    assert "outside" in bench.desk.call("workbench", "../span.toml", status=2).stderr


def test_a_rows_own_case_is_kept_inside_too(bench):
    (bench.folder / "rows.csv").write_text(
        "name,spans_m,mass_kg_per_m,EI_Nm2,type,line_speed_kmh,case_file\n"
        "A,20,18000,2e11,steel,160,\nB,,,,,,../span.toml\n"
    )
    news = bench.study('[line]\nbridges = "rows.csv"\n')
    assert news["findings"]["result"]["verdict"] == "incomplete"
    book = openpyxl.load_workbook(io.BytesIO(bench.send("results.xlsx", job=news["job"])[1]))
    assert "outside the workbench" in str(list(book["register"].values))


def test_a_solver_library_is_never_loaded(bench):
    library = Path(bench.desk.program).parents[1] / "lib" / "own_solver.so"
    (bench.folder / "own.so").write_bytes(library.read_bytes())
    news = bench.study(
        bench.case.read_text() + '[solver]\nlibrary = "own.so"\nroutine = "crossing"\n'
    )
    assert "use viaduct run" in news["error"]
    assert "own.so" not in Path(f"/proc/{bench.process.pid}/maps").read_text()
    assert bench.send("upload", "x", case="river.toml", name="other.so")[0] == 400


def test_no_file_is_replaced_unless_the_user_knows_its_text(bench):
    old = bench.case.read_text()
    for known in None, "another":
        assert bench.ask("save", path="river.toml", text="new", known=known)["other"] == old
    assert bench.case.read_text() == old
    bench.case.chmod(0o640)
    assert bench.ask("save", path="river.toml", text="new", known=old)["other"] is None
    assert (bench.case.read_text(), bench.case.stat().st_mode & 0o777) == ("new", 0o640)
    bench.refusal("save", path="run.sh", text="new", known=None)

    names = [bench.send("upload", body, case="river.toml", name="a.csv")[1] for body in "121"]
    assert [b"a-2.csv" in name for name in names] == [False, True, False]
    assert {path.name: path.read_text() for path in bench.folder.glob("a*")} == {
        "a.csv": "1",
        "a-2.csv": "2",
    }


def test_what_is_too_large_is_refused_before_it_is_sent(bench):
    for name, size in ("upload", 2**30 + 1), ("edit", 2**24 + 1):
        with socket.create_connection(("127.0.0.1", bench.port), timeout=3) as connection:
            connection.sendall(
                f"POST /{name}?token={bench.token}&case=river.toml&name=big.csv HTTP/1.1\r\n"
                f"Host: localhost\r\nContent-Length: {size}\r\n\r\n".encode()
            )
            assert b"limit" in connection.makefile("rb").read()
    assert bench.send("edit", "[" * 100_000)[0] == 400
    assert [path.name for path in bench.folder.iterdir()] == ["river.toml"]


def test_two_tabs_on_one_draft_both_keep_their_work(bench):
    first = bench.ask("keep", path="river.toml", text="first", saved=None, pins=[])
    for text in "left", "right":
        bench.ask("keep", **first, path="river.toml", text=text, saved=None, pins=[])
    bench.ask("discard", **first)
    assert [draft["text"] for draft in bench.ask("start")["drafts"]] == ["right", "left"]
