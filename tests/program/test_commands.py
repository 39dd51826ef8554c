"""The other commands, and what a terminal shows."""

import os
import pty
import re
import signal


def test_help_and_version(desk):
    assert re.fullmatch(r"viaduct \d+\.\d+\.\d+\n", desk.call("--version").stdout)
    shown = desk.call("--help").stdout
    assert all(command in shown for command in ("run", "check", "init", "devices", "bench"))
    assert "--offload-threshold" in desk.call("run", "--help").stdout
    assert 'did you mean "check"?' in desk.call("chek", status=2).stderr
    assert "Usage" in desk.call(status=2).stderr


def test_check_says_how_much_work_a_case_is_and_writes_nothing(desk):
    shown = desk.call("check", "span.toml").stdout
    assert "240 crossings" in shown
    assert "from 4 to 36 Hz" in shown
    assert [path.name for path in desk.folder.iterdir()] == ["span.toml"]


def test_init_writes_a_valid_case_and_overwrites_none(desk):
    desk.call("init", "new.toml")
    assert (desk.folder / "new.toml").read_text() == desk.call("init").stdout
    assert "is valid" in desk.call("check", "new.toml").stdout
    assert "exists already" in desk.call("init", "span.toml", status=2).stderr


def test_auto_prefers_the_host_to_opencl_on_the_same_processor(desk):
    desk.environment |= {"CUDA_VISIBLE_DEVICES": "", "OCL_ICD_VENDORS": "pocl.icd"}
    lines = desk.call("devices").stdout.splitlines()
    assert [line.split()[0] for line in lines if "(auto)" in line] == ["cpu"]


def test_bench_times_the_host(desk):
    shown = desk.call("bench", "--device=cpu").stdout
    assert re.search(r"cpu +[\d.]+ (thousand|million)", shown)
    for kernel in "naive", "tiled", "OpenBLAS":
        assert re.search(rf"cpu +{kernel} +[\d.]+ \([\d.]+\)", shown)
    assert re.search(r"cpu +single( +[\d.]+){4}", shown)
    assert re.search(r"2 streams( +[\d.]+){4}", shown)


def test_a_terminal_gets_a_bar_with_rate_and_time_left_and_no_log(desk):
    screen, terminal = pty.openpty()
    process = desk.start("run", "span.toml", "--set=sampling.samples=1e9", stderr=terminal)
    os.close(terminal)
    shown = b""
    while b" left" not in shown:
        shown += os.read(screen, 4096)
    process.send_signal(signal.SIGINT)
    desk.finish(process, 75)
    os.close(screen)
    assert re.search(rb"\r.* crossings/s, .* left", shown)
    assert b"[master]" not in shown
