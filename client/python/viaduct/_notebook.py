"""How results, modes and histories look in a notebook.

Styles are inline, because a notebook's viewers drop style sheets, and its theme restyles tables.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from typing import Any

import numpy as np

from ._charts import COLOURS, FAINT, GREY, INK, RED, RULE, WIDTH, Curve, Mark, chart
from ._tables import Table

Summary = Mapping[str, Any]

# The colours of the text and the background, as in the report.
PLAIN = "#1f5fa8", "#edf3fa"
TONES = {
    "passes": ("#17663a", "#e9f5ee"),
    "fails": (RED, "#fcecea"),
    "incomplete": ("#8a5a00", "#fff6e0"),
}
# For the ending of a column's name: the unit to show, and the factor to it.
UNITS = {
    "_ms2": ("m/s²", 1),
    "_m": ("mm", 1e3),
    "_Nm": ("kN·m", 1e-3),
    "_N": ("kN", 1e-3),
    "_rad": ("mrad", 1e3),
    "_J": ("kJ", 1e-3),
}
MOST_BRIDGES = 20
MOST_MODES = 12


def _div(style: str, content: str) -> str:
    return f'<div style="{style}">{content}</div>'


def _card(parts: Iterable[str]) -> str:
    return _div(
        f"max-width:{WIDTH}px;padding:16px 18px;border:1px solid {RULE};border-radius:6px;"
        f"background:white;color:{INK};font:13px/1.45 system-ui,'Segoe UI',Roboto,Arial,sans-serif;"
        "text-align:left;overflow-wrap:anywhere",
        "".join(parts),
    )


def _words(text: object, style: str = "") -> str:
    # These classes keep MathJax from reading a name with dollars as a formula.
    classes = "tex2jax_ignore mathjax_ignore"
    return f'<span class="{classes}" style="{style}">{escape(str(text))}</span>'


def _banner(title: str, lines: Iterable[str], tone: tuple[str, str] = PLAIN) -> str:
    return _div(
        f"padding:10px 14px;border-left:5px solid {tone[0]};border-radius:4px;background:{tone[1]}",
        _words(title, f"font-size:18px;font-weight:700;color:{tone[0]}")
        + "".join(_div("", _words(line)) for line in lines if line),
    )


def _heading(text: str) -> str:
    return _div("margin-top:16px;font-weight:600", _words(text))


def _note(text: str) -> str:
    return _div(f"margin-top:10px;color:{FAINT};font-size:12px", _words(text))


def _rows(columns: str, rows: Iterable[Sequence[str]]) -> str:
    """A table of cells in HTML. `columns` gives their widths."""
    cell = "padding:3px 12px 3px 0;border-top:1px solid #e8ebef"
    return _div(
        f"display:grid;grid-template-columns:{columns};margin-top:6px",
        "".join(_div(cell, own) for row in rows for own in row),
    )


def _bar(utilisation: float, full: float, colour: str) -> str:
    """With a tick at 100 %."""
    if not np.isfinite(utilisation):
        return ""
    length = 100 * min(max(utilisation, 0) / full, 1)
    bar = _div(f"width:{length:.1f}%;height:100%;border-radius:2px;background:{colour}", "")
    tick = f"position:absolute;left:{100 / full:.1f}%;top:-7px;bottom:-7px;border-left:1px solid"
    return _div("position:relative;height:11px;margin-top:4px", bar + _div(tick, ""))


def _percent(utilisation: float) -> str:
    # A check that is only just exceeded must not read as 100 %.
    percent = max(100 * utilisation, 101) if utilisation > 1 else 100 * utilisation
    text = f"{percent:.0f} %" if np.isfinite(utilisation) else ""
    return _div("text-align:right;white-space:nowrap", text)


def _full_scale(utilisations: Sequence[float]) -> float:
    return max([1.1, *(own for own in utilisations if np.isfinite(own))])


def _legend(entries: Iterable[tuple[str, str]]) -> str:
    dash = "display:inline-block;width:16px;height:3px;margin-right:5px;vertical-align:middle"
    return _div(
        "display:flex;flex-wrap:wrap;justify-content:center;gap:2px 16px;font-size:12px",
        "".join(
            _div("", f'<span style="{dash};background:{colour}"></span>{_words(name)}')
            for name, colour in entries
        ),
    )


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _train_curves(tables: Mapping[str, Table]) -> dict[str, Curve]:
    """The worst train first."""
    parts = [tables["envelope"]]
    # With several samples, a resonance peak is one sample's and not a point of the envelope.
    if "resonances" in tables and "samples" in tables and len(tables["samples"]["sample"]) == 1:
        parts.append(tables["resonances"])
    trains, speeds, peaks = (
        np.concatenate([part[key] for part in parts])
        for key in ("train", "speed_kmh", "max_acceleration_ms2")
    )
    curves = {}
    for train in dict.fromkeys(trains.tolist()):
        rows = np.flatnonzero(trains == train)
        rows = rows[np.argsort(speeds[rows])]
        curves[train] = Curve(speeds[rows], peaks[rows], GREY, 1)
    return dict(sorted(curves.items(), key=lambda own: -np.nan_to_num(own[1].y).max()))


def _peaks_against_speed(summary: Summary, tables: Mapping[str, Table]) -> Iterator[str]:
    curves = _train_curves(tables)
    legend = list(zip(curves, COLOURS, strict=False))
    for train, colour in legend:
        curves[train].colour, curves[train].weight = colour, 1.7
    if others := len(curves) - len(legend):
        legend.append((f"{others} more", GREY))
    limits = [own["limit"] for own in summary.get("checks", []) if own["name"] == "acceleration"]
    governing, peak = summary.get("governing"), summary.get("max_acceleration_ms2")
    mark = None
    if governing and peak is not None:
        scenario = f", {governing['scenario']}" if governing.get("scenario") else ""
        label = f"{peak:.3g} m/s², {governing['train']} at {governing['speed_kmh']:.0f} km/h"
        mark = Mark(governing["speed_kmh"], peak, label + scenario)
    samples = summary.get("envelope_samples", 1)
    which = f", the largest of {samples:,} samples" if samples > 1 else ""
    which += ", of the deck as given" if summary.get("scenarios") else ""
    yield chart(
        list(curves.values())[::-1],
        f"Peak acceleration in m/s²{which}",
        "speed in km/h",
        size=(WIDTH, 300),
        limit=(limits[0], f"limit {limits[0]:.3g} m/s²") if limits and limits[0] else None,
        mark=mark,
    )
    yield _legend(legend)


def _checks(summary: Summary) -> Iterator[str]:
    checks = [own for own in summary.get("checks", []) if own["required"]]
    shares = [np.nan if own["utilisation"] is None else own["utilisation"] for own in checks]
    full = _full_scale(shares)
    rows = []
    for check, share in zip(checks, shares, strict=True):
        is_waived = check.get("waived")
        colour = GREY if is_waived else TONES["passes" if check["passed"] else "fails"][0]
        name = check["name"].replace("_", " ").replace("lm71", "LM71")
        name = _words(f"{name}, waived" if is_waived else name)
        clause = _words(check.get("clause", ""), f"color:{FAINT}")
        rows.append((name, _bar(share, full, colour), _percent(share), clause))
    if rows:
        yield _heading("Utilisation of the required checks")
        yield _rows("auto minmax(30%,1fr) auto auto", rows)


def _ranking(ranking: Table) -> Iterator[str]:
    count = len(ranking["name"])
    full = _full_scale(ranking["utilisation"][:MOST_BRIDGES].tolist())
    rows = [[_words(own, f"color:{FAINT}") for own in ("bridge", "", "", "verdict", "line speed")]]
    for i in range(min(count, MOST_BRIDGES)):
        share, verdict = ranking["utilisation"][i], ranking["verdict"][i]
        speed = ranking["permitted_line_speed_kmh"][i]
        colour = TONES.get(verdict, TONES["incomplete"])[0]
        rows.append(
            [
                _words(ranking["name"][i]),
                _bar(share, full, colour),
                _percent(share),
                _words(verdict, f"font-weight:600;color:{colour}"),
                _words(f"{np.floor(speed):.0f} km/h" if np.isfinite(speed) else "none"),
            ]
        )
    yield _heading("Bridges by utilisation, with their permitted line speeds")
    yield _rows("fit-content(35%) minmax(25%,1fr) auto auto auto", rows)
    if count > MOST_BRIDGES:
        yield _note(f'The table "ranking" has {count - MOST_BRIDGES:,} more bridges.')


def _warnings(summary: Summary) -> Iterator[str]:
    colour, background = TONES["incomplete"]
    style = f"margin-top:8px;padding:6px 14px;border-left:5px solid {colour};border-radius:4px"
    for warning in summary.get("warnings", []):
        yield _div(f"{style};background:{background}", _words(warning))


def _printed_remarks(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    for line in lines:
        parts = re.fullmatch(r"  (.{13}) (.*)", line)
        yield (parts[1].strip(), parts[2]) if parts else ("", line)


def _stored_remarks(summary: Summary) -> Iterator[tuple[str, str]]:
    """A folder does not keep the printed lines, yet a verdict must not stand without these."""
    for key in "not_checked", "waived", "narrowed", "assumed":
        for remark in summary.get(key, []):
            parts = remark.values() if isinstance(remark, dict) else [remark]
            yield key.replace("_", " "), ": ".join(own for own in parts if isinstance(own, str))
    if never := summary.get("never_checked"):
        yield "never checked", ", ".join(never)


def results(summary: Summary, tables: Mapping[str, Table], printed: str) -> str:
    """`printed` is what the program prints: a title, then lines of a label and a text."""
    title, *lines = printed.splitlines() or [""]
    remarks = list(_printed_remarks(lines) if printed else _stored_remarks(summary))
    verdict = summary.get("verdict", "")
    reason = dict(remarks).get("verdict", "").removeprefix(verdict).removeprefix(": ")
    headline = (verdict or summary.get("kind", "results")).capitalize()
    card = [_banner(headline, [reason, title], TONES.get(verdict, PLAIN)), *_warnings(summary)]
    if "envelope" in tables and len(tables["envelope"]["train"]):
        card += _peaks_against_speed(summary, tables)
    card += _checks(summary)
    if "ranking" in tables:
        card += _ranking(tables["ranking"])
    rows = [
        (_words(label, f"color:{FAINT};white-space:nowrap"), _words(text))
        for label, text in remarks
        if label != "verdict"
    ]
    if rows:
        card += _heading("Details"), _rows("auto 1fr", rows)
    return _card([*card, _note(f"Tables: {', '.join(tables)}")])


def _shape_curves(mode: int, tracks: Sequence[Table]) -> Iterator[Curve]:
    for track in tracks:
        ends = f"left_{mode}", f"right_{mode}"
        yield from (Curve(track["x_m"], track[end], GREY, 1) for end in ends if end in track)
    # In a bending mode both tracks have one shape, so the first must show through the second.
    for i, track in enumerate(tracks):
        yield Curve(track["x_m"], track[f"mode_{mode}"], COLOURS[i], 2, is_dashed=i > 0)


def modes(table: Table, tracks: Sequence[Table]) -> str:
    count = len(table["mode"])
    charts = []
    for i, mode in enumerate(table["mode"][:MOST_MODES]):
        curves = list(_shape_curves(mode, tracks))
        reach = 1.08 * max(np.abs(own.y).max() for own in curves)
        title = f"Mode {mode}: {table['frequency_hz'][i]:.4g} Hz"
        facts = (
            f"{table['damping_percent'][i]:.3g} % damping, "
            f"modal mass {_figure(table['modal_mass_kg'][i] / 1000)} t"
        )
        drawn = chart(curves, title, "x in m", size=(262, 160), y_range=(-reach, reach))
        charts.append(_div("", drawn + _div(f"color:{FAINT};font-size:12px", _words(facts))))
    legend = [("track 1", COLOURS[0]), ("track 2", COLOURS[1])] if len(tracks) > 1 else []
    legend += [("ends of the sleepers", GREY)] if "left_1" in tracks[0] else []
    first, last = table["frequency_hz"][[0, -1]]
    band = f"from {first:.4g} to {last:.4g} Hz" if count > 1 else f"at {first:.4g} Hz"
    grid = "display:grid;grid-template-columns:repeat(auto-fill,minmax(230px,1fr));gap:4px 16px"
    return _card(
        [
            _banner(f"{count} mode{'s' if count > 1 else ''}", [band]),
            _div(grid, "".join(charts)),
            _div("margin-top:12px", _legend(legend)) if legend else "",
            _note(f"The first {MOST_MODES} modes are drawn.") if count > MOST_MODES else "",
        ]
    )


def _quantity(column: str) -> tuple[str, str, float]:
    """Its name in words, its unit, and the factor to that unit."""
    ending = next((own for own in UNITS if column.endswith(own)), "")
    return column.removesuffix(ending).replace("_", " "), *UNITS.get(ending, ("", 1))


def history(summary: Summary, table: Table) -> str:
    times = table["time_s"]
    crossing = f"{summary['train']} at {summary['speed_kmh']:g} km/h"
    card = [_banner(crossing, [f"{len(times):,} time steps in {times[-1]:.3g} s"])]
    card += _warnings(summary)
    rows = []
    for column, values in table.items():
        if column == "time_s":
            continue
        name, unit, factor = _quantity(column)
        step = np.abs(np.nan_to_num(values)).argmax()
        peak = f"{_figure(factor * values[step])} {unit}"
        x_m = summary["x_m"].get(column)
        place = "" if x_m is None else f"at x = {x_m:.4g} m"
        cells = name, peak, place, f"at t = {times[step]:.3f} s"
        rows.append([*map(_words, cells), _words(column, f"color:{FAINT};font-family:monospace")])
        if column in ("displacement_m", "acceleration_ms2"):
            colour = COLOURS[0 if column == "displacement_m" else 2]
            card.append(
                chart(
                    [Curve(times, factor * values, colour, 1.1)],
                    f"{name.capitalize()} in {unit} {place}",
                    "time in s",
                    size=(WIDTH, 220),
                    mark=Mark(times[step], factor * values[step], peak),
                )
            )
    card += _heading("Peaks"), _rows("repeat(5,auto)", rows)
    return _card([*card, _note("Downward motion is positive.")])
