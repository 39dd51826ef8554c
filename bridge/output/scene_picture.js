// Paints one picture of a finite-element model: its skin and tracks in a z-buffer, and then its labels.

class ScenePicture {
  static OFF_DECK = "#c97a00";
  static NAMED = "#8e44ad";
  static GREY = "#5b6675";

  constructor(model, height) {
    this.model = model;
    this.camera = new SceneCamera(WIDTH, height);
    this.canvas = document.createElement("canvas");
    this.canvas.setAttribute("role", "img");
    this.context = this.canvas.getContext("2d");
    this.screen = new Float64Array(3 * model.count);
  }

  /** `density` is the canvas's pixels for each unit of the picture. */
  paint(subject, time = 0, density = 2) {
    const { model, camera, canvas, context } = this;
    const [width, height] = [camera.width, camera.height].map((size) => Math.round(density * size));
    if (this.raster?.width !== width || this.raster.height !== height) {
      this.raster = new Raster(width, height);
      Object.assign(canvas, { width, height });
    }
    this.density = density;
    this.raster.clear();
    const { note, moves, values, axles } = subject.at(time);
    this.paintSkin(subject, moves, values);
    for (const track of model.tracks) {
      const stations = track.moved(model, moves);
      this.paintTrack(track, stations, subject.isPlain);
      if (axles?.track === track.number) this.paintAxles(track, stations, axles.places);
    }
    context.putImageData(this.raster.image, 0, 0);
    context.setTransform(density, 0, 0, density, 0, 0);
    new SceneLabels(this, subject).write(note, model.markers(moves));
    canvas.setAttribute("aria-label", `${subject.title}. ${note}`);
  }

  pen(colour, width, more) {
    return { colour: Raster.colour(colour), width: this.density * width, opacity: 1, ghost: 0, lift: 0, ...more };
  }

  stroke(from, to, pen) {
    this.raster.line(this.camera.project(from, this.density), this.camera.project(to, this.density), pen);
  }

  paintSkin({ scale: { palette, levelOf }, isPlain }, moves, values) {
    const { model: { points, triangles, members, creases, seams }, raster, screen, camera, density } = this;
    const levels = new Uint8Array(points.length);
    points.forEach((point, i) => {
      screen.set(camera.project(moves ? Vec.plus(point, Vec.of(moves, i)) : point, density), 3 * i);
      levels[i] = values ? levelOf(values[i]) : 1;
    });
    for (let i = 0; i < triangles.length; i += 3) {
      raster.triangle(screen, triangles[i], triangles[i + 1], triangles[i + 2], levels, palette);
    }
    const trace = (ends, pen, isColoured) => {
      for (let i = 0; i < ends.length; i += 2) {
        const a = ends[i], b = ends[i + 1];
        const colourAt = (share) =>
          palette[levels[a] && levels[b] && Math.round(levels[a] + share * (levels[b] - levels[a]))];
        raster.line(Vec.of(screen, a), Vec.of(screen, b), pen, isColoured && colourAt);
      }
    };
    // The mesh fades out before its lines would merge.
    const clarity = Math.min(1, camera.scale * this.meanLength(seams) / 6 - 0.4);
    if (clarity > 0) trace(seams, this.pen(INK, 0.5, { opacity: (isPlain ? 0.24 : 0.12) * clarity }));
    trace(creases, this.pen(INK, 0.8, { opacity: 0.85 }));

    const isBare = !triangles.length && !members.length;
    const bars = isBare ? Uint16Array.from({ length: 2 * points.length }, (_, i) => i >> 1) : members;
    // A few have dark rims. Many would show nothing but those.
    const areFew = bars.length < 4000;
    const width = (areFew ? 2.2 : 1.2) * (isBare ? 2.4 : 1);
    if (areFew) trace(bars, this.pen(INK, width + 1.2, { lift: 1 }));
    trace(bars, this.pen("#8d99a8", width, { lift: 3 * density }), !isPlain);
  }

  meanLength(ends) {
    const { points } = this.model;
    const samples = Array.from({ length: ends.length && 64 }, (_, i) => 2 * Math.floor(i * ends.length / 128));
    return samples.reduce((sum, i) => sum + Math.hypot(...Vec.minus(points[ends[i]], points[ends[i + 1]])) / 64, 0);
  }

  /** On the deck it is whole and has sleepers; off it, it is dashed. What is hidden shows faintly. */
  paintTrack(track, stations, isPlain) {
    const { GAUGE, SLEEPER } = SceneTrack;
    const { scale } = this.camera;
    const lift = this.density * (2 + 0.15 * scale);
    const width = Math.min(1.7, Math.max(0.8, scale / 9));
    const rail = this.pen(isPlain ? BLUE : INK, isPlain ? width : 0.6 * width, { lift, ghost: 0.2 });
    const faint = this.pen(isPlain ? BLUE : INK, 0.7, { lift, opacity: isPlain ? 0.7 : 0.25 });
    const sleeper = this.pen("#a08658", Math.min(5, 0.12 * scale), { lift: lift / 2, opacity: 0.6 });
    const off = this.pen(track.misses ? RED : ScenePicture.OFF_DECK, width, { lift, ghost: 0.45 });
    const isEndView = Math.abs(this.camera.axes[2][0]) > 0.99;
    const spacing = 0.6 * Math.ceil(Math.max(3.5 / scale, (track.to - track.from) / 1500) / 0.6);
    const ends = stations.filter(({ on }, i) => on && !(stations[i - 1]?.on && stations[i + 1]?.on));
    const regular = Array.from({ length: Math.ceil((track.to - track.from) / spacing) }, (_, i) =>
      track.from + i * spacing);
    const places = [...regular, ...ends.map(({ x }) => x), track.to].sort((a, b) => a - b)
      .map((x) => track.at(x, stations));
    places.forEach((place, i) => {
      if (place.on && isPlain) this.stroke(place.point(-SLEEPER / 2), place.point(SLEEPER / 2), sleeper);
      // Seen from the end, the rails stand out as marks.
      for (const side of isEndView && place.on ? [-GAUGE / 2, GAUGE / 2] : []) {
        this.stroke(place.point(side), place.point(side, 0.17), { ...rail, width: 2 * rail.width, lift: 3 * lift });
      }
      const next = places[i + 1];
      if (!next) return;
      const along = (aside, pen) => this.stroke(place.point(aside), next.point(aside), pen);
      const isOn = place.on && next.on;
      if (isOn || i % 2 === 0) for (const side of [-1, 1]) along(side * GAUGE / 2, isOn ? rail : off);
      if (isOn && !isPlain) for (const side of [-1, 1]) along(side * SLEEPER / 2, faint);
      if (isPlain && i % 3 !== 2) along(0, isOn ? faint : { ...off, width: faint.width });
    });
  }

  paintAxles(track, stations, places) {
    const [radius, { GAUGE }] = [0.46, SceneTrack];
    const pen = this.pen(RED, 2, { lift: this.density * (3 + 0.2 * this.camera.scale), ghost: 0.3 });
    for (const x of places.filter((own) => own >= track.from && own <= track.to)) {
      const hubs = [-1, 1].map((side) => track.at(x, stations).point(side * GAUGE / 2, radius));
      const [across, aside] = Vec.minus(hubs[1], hubs[0]).map((part) => part / GAUGE);
      const spoke = (angle) => [aside * Math.cos(angle), -across * Math.cos(angle), Math.sin(angle)];
      this.stroke(...hubs, pen);
      for (const hub of hubs) {
        const rim = (k) => Vec.plus(hub, spoke(k * Math.PI / 8), radius);
        for (let k = 0; k < 16; ++k) this.stroke(rim(k), rim(k + 1), pen);
      }
    }
  }

  /** Of a place in the picture, with its depth. */
  isHidden([x, y, depth]) {
    const { density, raster: { depths, width } } = this;
    const front = depths[Math.round(density * y) * width + Math.round(density * x)] / density;
    return depth > front + 4 + 0.3 * this.camera.scale;
  }

  /** The nearest vertex that shows near a place in the picture, or -1. */
  vertexAt([x, y]) {
    let [best, found] = [20, -1];
    for (let i = 0; i < this.model.count; ++i) {
      const place = Vec.of(this.screen, i).map((part) => part / this.density);
      // Of two in line, the front one.
      const distance = Math.hypot(place[0] - x, place[1] - y) + 1e-4 * place[2];
      if (distance < best && !this.isHidden(place)) [best, found] = [distance, i];
    }
    return found;
  }
}
