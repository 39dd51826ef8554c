// The words and symbols over a picture of a finite-element model.

class SceneLabels {
  constructor(picture, subject) {
    const { model, camera, context } = picture;
    Object.assign(this, { picture, subject, model, camera, context, taken: [] });
  }

  write(note, markers) {
    const { picture, subject, model, camera, context } = this;
    // A model that is zoomed into fades under the title and the legend.
    context.fillStyle = "#ffffffd9";
    context.fillRect(0, 0, camera.width, 45);
    context.fillRect(0, camera.height - (subject.scale.marks ? 58 : 44), camera.width, 58);
    this.text(subject.title, 12, 17, { weight: 600, size: 14 });
    this.text(note, 12, 35, { colour: ScenePicture.GREY });
    this.fileAxes(42, camera.height - 38);
    this.scaleBar(100, camera.height - 20);
    if (subject.isPlain) this.key(camera.width - 14, camera.height - 22);
    else this.legend(subject.scale, camera.width - (subject.scale.marks ? 420 : 340), camera.height - 38);
    const isTiny = camera.scale * largest(model.size) < 24;
    const nearestFirst = (isTiny ? [] : markers).map((marker) => ({ ...marker, place: camera.project(marker.at) }))
      .sort((a, b) => a.place[2] - b.place[2]);
    for (const { bearing, place } of [...nearestFirst].reverse()) this.symbol(bearing, place, picture.isHidden(place));
    if (subject.flag) this.flag(subject.flag);
    if (isTiny) this.flag({ at: Vec.between(...model.box, 0.5), text: "The model", colour: INK });
    for (const track of model.tracks) this.trackName(track, subject.isPlain);
    for (const { bearing, name, place: [x, y] } of nearestFirst) {
      this.label(short(name), [x, bearing ? y + 6 : y], { colour: bearing ? INK : ScenePicture.NAMED, size: 12 });
    }
  }

  /** Writes with a white halo. With `ifFree`, only inside the picture and clear of other words. */
  text(words, x, y, { colour = INK, size = 13, weight = 400, align = 0, ifFree = false, onPlate = false } = {}) {
    const { context, camera, taken } = this;
    Object.assign(context, { font: `${weight} ${size}px ${Chart.defaults.font.family}`, textBaseline: "middle",
                             strokeStyle: "white", lineWidth: 3.5, lineJoin: "round" });
    const { width } = context.measureText(words);
    const [left, right] = [x - align * width, x + (1 - align) * width];
    const isOutside = left < 2 || right > camera.width - 2 || y < 8 || y > camera.height - 8;
    const isCovered = taken.some((box) => left < box.right && right > box.left && Math.abs(y - box.y) < 13);
    if (ifFree && (isOutside || isCovered)) return 0;
    taken.push({ left: left - 2, right: right + 2, y });
    if (onPlate) this.path([[left, y - 6], [right, y - 6], [right, y + 6], [left, y + 6]], "white", 6, "white");
    context.fillStyle = colour;
    context.strokeText(words, left, y);
    context.fillText(words, left, y);
    return width;
  }

  /** At the first free side of a place, and off the model if that stands still. */
  label(words, [x, y], style) {
    const sides = [[11, 0, 0], [-11, 0, 1], [0, 18, 0.5], [0, -18, 0.5],
                   [11, 15, 0], [-11, 15, 1], [11, -15, 0], [-11, -15, 1]];
    const isOffModel = ([right, down, align]) => [0, 0.25, 0.5, 0.75, 1].every((share) =>
      !this.picture.isHidden([x + right + 7 * words.length * (share - align), y + down, Number.MAX_SAFE_INTEGER]));
    [...(this.subject.duration ? [] : sides.filter(isOffModel)), ...sides]
      .some(([right, down, align]) => this.text(words, x + right, y + down, { ...style, align, ifFree: true }));
  }

  path(corners, colour, width, fill) {
    const { context } = this;
    Object.assign(context, { strokeStyle: colour, lineWidth: width, fillStyle: fill });
    context.beginPath();
    for (const [x, y] of corners) context.lineTo(x, y);
    if (fill) context.closePath();
    context.stroke();
    if (fill) context.fill();
  }

  /** One that is hidden is hollow. */
  symbol(isBearing, [x, y], isHidden) {
    const corners = isBearing ? [[0, 0], [6, 11], [-6, 11]] : [[0, -5], [5, 0], [0, 5], [-5, 0]];
    const colour = isBearing ? INK : ScenePicture.NAMED;
    this.path(corners.map(([right, down]) => [x + right, y + down]), isHidden ? colour : "white", 2,
              isHidden ? "white" : colour);
    this.taken.push({ left: x - 6, right: x + 6, y: isBearing ? y + 6 : y });
  }

  flag({ at, text, colour }) {
    const [x, y] = this.camera.project(at);
    const ring = Array.from({ length: 25 }, (_, k) =>
      [x + 7 * Math.cos(k * Math.PI / 12), y + 7 * Math.sin(k * Math.PI / 12)]);
    this.path(ring, "white", 4);
    this.path(ring, colour, 1.8);
    this.label(text, [x, y], { colour, weight: 600, onPlate: true });
  }

  /** With an arrowhead at its far end. */
  trackName(track, isPlain) {
    const [from, to] = [track.to - 0.5, track.to].map((x) => this.camera.project(track.at(x).point()));
    const [right, down, away] = Vec.minus(to, from);
    const length = Math.hypot(right, down);
    const colour = track.misses ? RED : isPlain ? BLUE : INK;
    const at = (ahead, aside) =>
      [to[0] + (ahead * right - aside * down) / length, to[1] + (ahead * down + aside * right) / length];
    const isEndOn = length <= 0.3 * Math.abs(away);
    if (!isEndOn) this.path([at(9, 0), at(-4, 5.5), at(-1, 0), at(-4, -5.5)], "white", 2, colour);
    // After one has missed, the later tracks may not have been tried.
    const remark = track === this.model.tracks.find(({ misses }) => misses) ? " misses the deck" : ", as given";
    this.label(`Track ${track.number}${track.misses ? remark : ""}`, isEndOn ? [to[0], to[1] - 22] : to,
               { colour, weight: 600 });
  }

  fileAxes(x, y) {
    this.model.scene.axes.forEach((direction, k) => {
      const [right, down] = this.camera.turned(direction);
      const length = Math.hypot(right, down);
      if (length < 0.15) return;
      const colour = [RED, "#17663a", BLUE][k];
      this.path([[x, y], [x + 22 * right, y + 22 * down]], colour, 1.5);
      this.text("xyz"[k], x + (22 + 7 / length) * right, y + (22 + 7 / length) * down,
                { colour, size: 12, align: 0.5 });
    });
  }

  scaleBar(x, y) {
    const length = roundBelow(130 / this.camera.scale);
    const end = x + length * this.camera.scale;
    this.path([[x, y - 4], [x, y], [end, y], [end, y - 4]], INK, 1);
    this.text(length < 1000 ? `${length} m` : `${length / 1000} km`, (x + end) / 2, y - 10, { size: 12, align: 0.5 });
  }

  /** From right to left, for those symbols that the model has. */
  key(right, y) {
    const { markers } = this.model.scene;
    const { tracks } = this.model;
    const dashes = (colour, parts) => (x) =>
      parts.forEach(([from, to]) => this.path([[x + from, y], [x + to, y]], colour, 2));
    const entries = [
      ["named point", markers.some(({ bearing }) => !bearing), (x) => this.symbol(false, [x, y])],
      ["bearing", markers.some(({ bearing }) => bearing), (x) => this.symbol(true, [x, y - 6])],
      ["off the deck", tracks.some(({ misses, stations }) => !misses && stations.some(({ on }) => !on)),
       dashes(ScenePicture.OFF_DECK, [[-14, -6], [-2, 6]])],
      ["track on the deck", tracks.some(({ misses }) => !misses), dashes(BLUE, [[-14, 6]])],
    ];
    for (const [words, , sample] of entries.filter(([, isUsed]) => isUsed)) {
      right -= this.text(words, right, y, { colour: ScenePicture.GREY, size: 12, align: 1 });
      sample(right - 12);
      right -= 42;
    }
  }

  /** The bar runs on, empty, to a mark beyond its colours. */
  legend({ low, high, palette, text, marks = [] }, left, top) {
    const { context } = this;
    const [length, end] = [310, largest([high, ...marks.map(({ value }) => value)])];
    const at = (value) => left + length * (value - low) / (end - low);
    for (let level = 1; level < 256; ++level) {
      const x = left + (at(high) - left) * (level - 1) / 255;
      context.fillStyle = `rgb(${[0, 8, 16].map((shift) => palette[level] >> shift & 255)})`;
      context.fillRect(x, top, at(high) - x, 11);
    }
    this.path([[left, top], [left + length, top], [left + length, top + 11], [left, top + 11], [left, top]],
              ScenePicture.GREY, 0.6);
    this.text(text, left - 10, top + 6, { size: 12, align: 1 });
    const step = roundBelow((end - low) / 3.5);
    for (let i = Math.ceil(low / step); i * step <= end; ++i) {
      this.path([[at(i * step), top + 11], [at(i * step), top + 14]], ScenePicture.GREY, 0.8);
      this.text(`${+(i * step).toPrecision(3)}`, at(i * step), top + 23,
                { colour: ScenePicture.GREY, size: 12, align: 0.5 });
    }
    // The lower mark's words end at it, and the upper's start at it, so they never meet.
    for (const { value, text: words, colour } of marks) {
      const isUpper = marks.findLast((mark) => mark.value === end)?.text === words;
      this.path([[at(value), top - 4], [at(value), top + 11]], colour, 1.8);
      this.text(words, at(value) + (isUpper ? 2 : -2), top - 11,
                { colour, size: 12, weight: 600, align: isUpper ? 0 : 1 });
    }
  }
}
