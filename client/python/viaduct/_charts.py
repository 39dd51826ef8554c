"""Line charts as static SVG, which needs no script and no plotting library."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray

INK, FAINT, RULE, RED = "#1c2430", "#5b6675", "#d7dce3", "#b3261e"
# These can be told apart with any kind of colour vision, and none is the red of a limit.
COLOURS = "#1f5fa8", "#e08a00", "#0f8a6a", "#b0569a", "#56b4e9", "#6b4f2a"
GREY = "#c3cad3"
WIDTH = 820


@dataclass
class Curve:
    x: NDArray[Any]
    y: NDArray[Any]
    colour: str = COLOURS[0]
    weight: float = 1.6
    is_dashed: bool = False


@dataclass
class Mark:
    """A point with a label."""

    x: float
    y: float
    label: str


@dataclass
class Axis:
    """Maps the values from `low` to `high` onto the pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __post_init__(self) -> None:
        if self.high <= self.low:
            self.low, self.high = self.low - 1, self.low + 1

    def __call__(self, value: Any) -> Any:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)

    def ticks(self, pixels_apart: float) -> list[float]:
        least = (self.high - self.low) * pixels_apart / abs(self.end - self.start)
        decade = 10.0 ** math.floor(math.log10(least))
        step = next(decade * own for own in (1, 2, 5, 10) if decade * own >= least)
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [i * step for i in range(first, last + 1)]


def _text(x: float, y: float, words: str, anchor: str, colour: str = FAINT, more: str = "") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{colour}" {more}>{escape(words)}</text>'


def _label(x: float, y: float, words: str, anchor: str, colour: str) -> str:
    """With a white edge, so that it can be read over curves."""
    edge = 'font-weight="600" stroke="white" stroke-width="4" paint-order="stroke"'
    return _text(x, y, words, anchor, colour, f'{edge} stroke-linejoin="round"')


def _rule(x: Axis, y: float, colour: str, more: str = "") -> str:
    return f'<path d="M{x.start} {y:.1f}H{x.end}" stroke="{colour}" {more}/>'


def _extremes(y: NDArray[Any], bins: int) -> NDArray[np.intp]:
    """The rows of the lowest and highest value in each bin, so that thinning loses no peak."""
    size = math.ceil(len(y) / bins)
    padded = np.pad(y, (0, -len(y) % size), mode="edge").reshape(-1, size)
    starts = size * np.arange(len(padded))
    rows = [0, len(y) - 1], starts + padded.argmin(axis=1), starts + padded.argmax(axis=1)
    return np.unique(np.concatenate(rows))


def _curve(curve: Curve, x: Axis, y: Axis) -> str:
    is_known = np.isfinite(curve.y)
    if not is_known.any():
        return ""
    rows = _extremes(curve.y[is_known], int(x.end - x.start))
    across, down = x(curve.x[is_known][rows]), y(curve.y[is_known][rows])
    if len(rows) == 1:
        return f'<circle cx="{across[0]:.1f}" cy="{down[0]:.1f}" r="3.5" fill="{curve.colour}"/>'
    points = " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(across, down, strict=True))
    stroke = f'stroke="{curve.colour}" stroke-width="{curve.weight}" stroke-linejoin="round"'
    dashes = ' stroke-dasharray="5 5"' if curve.is_dashed else ""
    return f'<polyline points="{points}" fill="none" {stroke}{dashes}/>'


def _grid(x: Axis, y: Axis, x_title: str, has_scale: bool) -> Iterator[str]:
    for tick in y.ticks(30) if has_scale else [0]:
        yield _rule(x, y(tick), "#9aa3af" if tick == 0 else "#e8ebef")
        if has_scale:
            yield _text(x.start - 8, y(tick) + 4, f"{tick:,g}", "end")
    for tick in x.ticks(42):
        yield f'<path d="M{x(tick):.1f} {y.start}v4" stroke="#9aa3af"/>'
        yield _text(x(tick), y.start + 17, f"{tick:g}", "middle")
    yield _text((x.start + x.end) / 2, y.start + 33, x_title, "middle")


def chart(
    curves: Sequence[Curve],
    title: str,
    x_title: str,
    *,
    size: tuple[int, int] = (WIDTH, 260),
    limit: tuple[float, str] | None = None,
    mark: Mark | None = None,
    y_range: tuple[float, float] | None = None,
) -> str:
    """Later curves lie over earlier ones. A chart with a `y_range` has no vertical scale."""
    width, height = size
    xs = np.concatenate([*(own.x for own in curves), [mark.x] if mark else []])
    extras = [0, limit[0] if limit else 0, mark.y if mark else 0]
    ys = np.concatenate([*(own.y for own in curves), extras])
    ys = ys[np.isfinite(ys)]
    room = 0.1 * np.ptp(ys)
    low, high = y_range or (ys.min() - room if ys.min() < 0 else 0, ys.max() + room)
    x = Axis(xs.min(), xs.max(), 8 if y_range else 48, width - 14)
    y = Axis(low, high, height - 40, 26)
    parts = [_text(0, 14, title, "start", INK, 'font-size="13" font-weight="600"')]
    parts += _grid(x, y, x_title, y_range is None)
    parts += (_curve(own, x, y) for own in curves)
    if limit:
        parts.append(_rule(x, y(limit[0]), RED, 'stroke-width="1.4" stroke-dasharray="6 4"'))
        parts.append(_label(x.start + 6, y(limit[0]) - 6, limit[1], "start", RED))
    if mark:
        across, down = x(mark.x), y(mark.y)
        ring = f'r="4" fill="white" stroke="{INK}" stroke-width="1.6"'
        parts.append(f'<circle cx="{across:.1f}" cy="{down:.1f}" {ring}/>')
        shift, anchor = (-8, "end") if across > width / 2 else (8, "start")
        parts.append(
            _label(across + shift, down + (13 if mark.y < 0 else -6), mark.label, anchor, INK)
        )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" role="img" '
        f'aria-label="{escape(title)}" font-size="12" style="display:block;width:100%;'
        f'max-width:{width}px;height:auto;margin-top:14px">{"".join(parts)}</svg>'
    )
