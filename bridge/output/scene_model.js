// A finite-element model's geometry and motion, from the data of scene_data.cpp. Lengths are in
// metres: along the deck, to the left, and up.

const Vec = {
  plus: (a, b, times = 1) => [a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]],
  minus: (a, b) => Vec.plus(a, b, -1),
  between: (a, b, share) => Vec.plus(a, Vec.minus(b, a), share),
  dot: (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2],
  of: (list, i) => [list[3 * i], list[3 * i + 1], list[3 * i + 2]],
  /** The least and the greatest corner of the box round some points. */
  box: (all) => [smallest, largest].map((end) => [0, 1, 2].map((k) => end(all.map((point) => point[k])))),
};

const clamped = (value, low, high) => Math.min(Math.max(value, low), high);

function decodeArray(Type, base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return new Type(bytes.buffer);
}

/** The greatest of 1, 2, 5, 10, 20 and so on that is not above the value. */
function roundBelow(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return +(power * ([5, 2].find((digit) => digit * power <= value) ?? 1)).toPrecision(1);
}

/** A track's stations, each with its `rails`. It follows the deck as that moves. */
class SceneTrack {
  static GAUGE = 1.435;
  static SLEEPER = 2.6;

  constructor(stations, number) {
    const onDeck = stations.filter(({ on }) => on);
    this.number = number;
    this.misses = !onDeck.length;
    this.stations = stations.map((station, i) => {
      const [x, y] = Vec.minus((stations[i + 1] ?? station).at, (stations[i - 1] ?? station).at);
      const half = SceneTrack.GAUGE / 2 / (Math.hypot(x, y) || 1);
      return { ...station, rails: [-half, half].map((aside) => Vec.plus(station.at, [-y, x, 0], aside)) };
    });
    // The x of the part that is shown: a long approach would leave the deck too small.
    const [from, to] = [0, -1].map((end) => (this.misses ? stations : onDeck).at(end)?.x);
    const approach = Math.max(3, 0.1 * (to - from));
    this.from = Math.max(from - approach, stations[0]?.x);
    this.to = Math.min(to + approach, stations.at(-1)?.x);
  }

  /** The place at x: `point(left, up)` gives its points, and `on` says if it is on the deck. */
  at(x, stations = this.stations) {
    let [low, high] = [0, stations.length - 1];
    while (high - low > 1) {
      const middle = low + high >> 1;
      if (stations[middle].x <= x) low = middle;
      else high = middle;
    }
    const [a, b] = [stations[low], stations[high]];
    const share = (x - a.x) / (b.x - a.x || 1);
    const [right, left] = [0, 1].map((side) => Vec.between(a.rails[side], b.rails[side], share));
    const point = (aside = 0, up = 0) => Vec.plus(Vec.between(right, left, 0.5 + aside / SceneTrack.GAUGE), [0, 0, up]);
    return { point, on: (a.on || share === 1) && (b.on || share === 0) };
  }

  moved(model, moves) {
    if (!moves) return this.stations;
    this.seats ??= this.stations.map(({ on, rails }) => on && rails.map((point) => model.seatOf(point)));
    const shifts = this.seats.map((seats) => seats && seats.map((seat) => model.carried([0, 0, 0], seat, moves)));
    // Where no face carries a rail, it is averaged, as the nearest member or node changes in steps.
    const shift = (i, side) => {
      let reach = 0;
      while (this.seats[i][side].length < 3 && reach < 3 && shifts[i - reach - 1] && shifts[i + reach + 1]) ++reach;
      return shifts.slice(i - reach, i + reach + 1)
        .reduce((sum, own) => Vec.plus(sum, own[side], 1 / (2 * reach + 1)), [0, 0, 0]);
    };
    return this.stations.map((station, i) => ({
      ...station, rails: station.rails.map((point, side) => (station.on ? Vec.plus(point, shift(i, side)) : point)),
    }));
  }
}

/** The skin, with the tracks and the markers on it. */
class SceneModel {
  constructor(scene) {
    const { skin } = scene;
    this.scene = scene;
    this.vertices = decodeArray(Float32Array, skin.vertices);
    this.ids = decodeArray(BigInt64Array, skin.ids);
    for (const part of ["triangles", "members", "creases", "seams"]) this[part] = decodeArray(Uint16Array, skin[part]);
    this.count = this.ids.length;
    this.tracks = scene.tracks.map((stations, i) => new SceneTrack(stations, i + 1))
      .filter((track) => track.stations.length);
    this.points = Array.from({ length: this.count }, (_, i) => Vec.of(this.vertices, i));
    this.box = Vec.box(this.points);
    const [length, width, height] = this.size = Vec.minus(this.box[1], this.box[0]);
    /** How far a mode or a crossing is shown to move. */
    this.swing = Math.min(0.045 * Math.max(length, width), Math.max(0.01 * length, 0.2 * width, 0.2 * height)) || 1;
    const trackPoints = this.tracks.flatMap((track) => Array.from({ length: 21 }, (_, i) =>
      track.at(track.from + i / 20 * (track.to - track.from))).flatMap(({ point }) => [point(-1.3), point(1.3)]));
    /** What a whole view must hold. */
    this.outline = [...this.points, ...trackPoints, ...scene.markers.map(({ at }) => at)];
    this.shapes = [];
  }

  /** A mode's translations, of which the largest is 127, and -128 where it has none. */
  shape(index) {
    return this.shapes[index] ??= decodeArray(Int8Array, this.scene.modes[index].shape);
  }

  /** A value at each vertex that a mode moves, and NaN at the others. */
  valuesWhere(index, valueAt) {
    const shape = this.shape(index);
    return new Float32Array(this.count).map((_, i) => (shape[3 * i] === -128 ? NaN : valueAt(i)));
  }

  /** The translations, when each mode of `amplitudes` has that largest translation. */
  moves(amplitudes) {
    const moves = new Float32Array(3 * this.count);
    for (const [index, amplitude] of amplitudes) {
      const [shape, factor] = [this.shape(index), amplitude / 127];
      for (let i = 0; i < moves.length; ++i) if (shape[i] !== -128) moves[i] += factor * shape[i];
    }
    return moves;
  }

  inFileAxes(point) {
    const { origin, axes, metres } = this.scene;
    return axes.map((direction, k) => origin[k] + Vec.dot(direction, point) / metres);
  }

  /** The vertices that carry a point, with their weights: those of the nearest face, member or node. */
  seatOf(point) {
    const { points, triangles, members } = this;
    let [best, seat] = [Infinity, []];
    const offer = (weights) => {
      const gap = weights.reduce((rest, [vertex, weight]) => Vec.plus(rest, points[vertex], -weight), point);
      const distance = Math.hypot(...gap);
      if (distance < best) [best, seat] = [distance, weights];
    };
    for (let i = 0; i < triangles.length; i += 3) {
      const a = points[triangles[i]], b = points[triangles[i + 1]], c = points[triangles[i + 2]];
      if (point[0] < Math.min(a[0], b[0], c[0]) - 0.01 || point[0] > Math.max(a[0], b[0], c[0]) + 0.01) continue;
      const [u, v, w] = [b, c, point].map((corner) => Vec.minus(corner, a));
      const area = u[0] * v[1] - u[1] * v[0];
      const [s, t] = [(w[0] * v[1] - w[1] * v[0]) / area, (u[0] * w[1] - u[1] * w[0]) / area];
      const weights = [1 - s - t, s, t];
      if (Math.min(...weights) > -0.02) offer(weights.map((weight, k) => [triangles[i + k], weight]));
    }
    if (best < 0.01) return seat;
    const isNear = (a, b) => point[0] > Math.min(a[0], b[0]) - best && point[0] < Math.max(a[0], b[0]) + best;
    for (let i = 0; i < members.length; i += 2) {
      const a = points[members[i]], b = points[members[i + 1]];
      if (!isNear(a, b)) continue;
      const along = Vec.minus(b, a);
      const share = clamped(Vec.dot(Vec.minus(point, a), along) / Vec.dot(along, along), 0, 1);
      offer([[members[i], 1 - share], [members[i + 1], share]]);
    }
    points.forEach((own, vertex) => isNear(own, own) && offer([[vertex, 1]]));
    return seat;
  }

  carried(point, seat, moves) {
    return seat.reduce((sum, [vertex, weight]) => Vec.plus(sum, Vec.of(moves, vertex), weight), point);
  }

  markers(moves) {
    if (!moves) return this.scene.markers;
    this.seats ??= this.scene.markers.map(({ at }) => this.seatOf(at));
    return this.scene.markers.map((marker, i) => ({ ...marker, at: this.carried(marker.at, this.seats[i], moves) }));
  }
}

/** A parallel projection into a picture of `width` by `height`. */
class SceneCamera {
  /** The angles in degrees: round the vertical, and above the horizon. */
  static VIEWS = { "3-D": [32, 26], Plan: [0, 90], Side: [0, 0], End: [90, 0] };
  /** Of the picture, which labels and the legend take: at each side, the top and the bottom. */
  static MARGINS = [72, 56, 76];

  constructor(width, height) {
    Object.assign(this, { width, height, azimuth: 0, elevation: 0, scale: 1, target: [0, 0, 0] });
    /** Where in the picture the target lies. */
    this.centre = [0, 0];
  }

  orbit(azimuth, elevation) {
    this.azimuth += azimuth;
    this.elevation = clamped(this.elevation + elevation, -90, 90);
    const [[cosA, sinA], [cosE, sinE]] = [this.azimuth, this.elevation]
      .map((degrees) => [Math.cos, Math.sin].map((part) => part(degrees * Math.PI / 180)));
    /** To the right, down, and away from the viewer. */
    this.axes = [[cosA, -sinA, 0], [-sinA * sinE, -cosA * sinE, -cosE], [sinA * cosE, cosA * cosE, -sinE]];
  }

  turned(direction) {
    return [Vec.dot(this.axes[0], direction), Vec.dot(this.axes[1], direction), Vec.dot(this.axes[2], direction)];
  }

  /** Shows all of `outline` from one of the views, and returns the height that it needs. */
  look(name, outline) {
    const [side, top, bottom] = SceneCamera.MARGINS;
    [this.azimuth, this.elevation] = SceneCamera.VIEWS[name];
    this.orbit(0, 0);
    const [low, high] = Vec.box(outline.map((point) => this.turned(point)));
    const [across, down] = Vec.minus(high, low).map((size) => Math.max(size, 1));
    this.target = Vec.between(low, high, 0.5).reduce((sum, part, k) => Vec.plus(sum, this.axes[k], part), [0, 0, 0]);
    this.scale = Math.min((this.width - 2 * side) / across, (this.height - top - bottom) / down);
    this.scales = [this.scale / 10, Math.max(this.scale, 2000)];
    this.centre = [this.width / 2, (this.height + top - bottom) / 2];
    return Math.ceil(this.scale * down) + top + bottom;
  }

  /** The target moves in the picture's plane, so an orbit is always about what is in the middle. */
  pan(right, down) {
    this.target = Vec.plus(Vec.plus(this.target, this.axes[0], -right / this.scale), this.axes[1], -down / this.scale);
  }

  zoom(factor, [x, y] = this.centre) {
    this.pan(this.centre[0] - x, this.centre[1] - y);
    this.scale = clamped(this.scale * factor, ...this.scales);
    this.pan(x - this.centre[0], y - this.centre[1]);
  }

  /** With `density` pixels for each unit of the picture. */
  project(point, density = 1) {
    const [x, y, depth] = this.turned(Vec.minus(point, this.target));
    const { centre, scale } = this;
    return [density * (centre[0] + scale * x), density * (centre[1] + scale * y), density * scale * depth];
  }
}
