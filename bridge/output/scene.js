// The 3-D view of a finite-element model, with its controls. It needs charts.js and the files scene_*.js.

function addElement(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** A picture that is painted again whenever it changes, and plays while it is on the screen. */
class ScenePlayer {
  constructor(picture, onPaint) {
    Object.assign(this, { picture, onPaint, time: 0, isPlaying: false, isOnScreen: true, cost: 0, motionDensity: 2 });
    new IntersectionObserver((entries) => {
      this.isOnScreen = entries.at(-1).isIntersecting;
      if (this.isPlaying) this.request();
    }).observe(picture.canvas);
  }

  show(subject) {
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.subject = subject;
    this.time = isCalm ? subject.still ?? 0 : 0;
    this.play(subject.duration > 0 && !isCalm);
  }

  play(isPlaying) {
    this.isPlaying = isPlaying;
    this.clock = undefined;
    this.paint();
    if (isPlaying) this.request();
  }

  paint(density = 2) {
    this.picture.paint(this.subject, this.time, density);
    this.onPaint();
  }

  /** Asks for one frame. A slow computer gets coarse frames while things move, and a fine one after. */
  request() {
    this.pending ??= requestAnimationFrame((now) => {
      const { subject } = this;
      this.pending = undefined;
      const seconds = Math.min(now - (this.clock ?? now), 200) / 1000;
      if (this.isPlaying) this.time = (this.time + subject.pace * seconds) % subject.duration;
      this.clock = now;
      const start = performance.now();
      this.paint(this.motionDensity);
      this.cost += (performance.now() - start - this.cost) / 10;
      if (this.cost > 25) this.motionDensity = 1;
      clearTimeout(this.settling);
      if (this.isPlaying && this.isOnScreen) this.request();
      else if (this.motionDensity < 2) this.settling = setTimeout(() => this.paint(), 200);
    });
  }
}

/** Turns, moves and zooms by mouse, touch and keyboard. `onPoint` is told where the pointer rests. */
function steerCamera({ canvas, camera }, onMove, onPoint) {
  const pointers = new Map();
  const placeOf = ({ clientX, clientY }) => {
    const { left, top, width } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top, 0].map((part) => part * camera.width / width);
  };
  const drag = (right, down, pans) => (pans ? camera.pan(right, down) : camera.orbit(0.4 * right, 0.4 * down));
  const listen = (type, listener) => canvas.addEventListener(type, listener, { passive: false });
  listen("pointerdown", (event) => {
    pointers.set(event.pointerId, placeOf(event));
    if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
    onPoint(placeOf(event));
  });
  listen("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), placeOf(event)];
    if (!from) return onPoint(to);
    const other = [...pointers.values()].find((place) => place !== from);
    const [right, down] = Vec.minus(to, from);
    const spread = (place) => Math.max(1, Math.hypot(...Vec.minus(place, other)));
    if (other) {
      camera.pan(right / 2, down / 2);
      camera.zoom(spread(to) / spread(from), Vec.between(to, other, 0.5));
    } else {
      drag(right, down, event.shiftKey || event.buttons > 1);
    }
    pointers.set(event.pointerId, to);
    return onMove();
  });
  for (const type of ["pointerup", "pointercancel"]) listen(type, (event) => pointers.delete(event.pointerId));
  listen("contextmenu", (event) => event.preventDefault());
  listen("wheel", (event) => {
    // Until the picture is chosen, the wheel scrolls the page.
    if (document.activeElement !== canvas && !event.ctrlKey) return;
    event.preventDefault();
    camera.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.06 : 0.002)), placeOf(event));
    onMove();
  });
  listen("keydown", (event) => {
    const arrow = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] }[event.key];
    const factor = { "+": 1.25, "=": 1.25, "-": 0.8 }[event.key];
    if (!(arrow || factor) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (arrow) drag(...arrow, event.shiftKey);
    else camera.zoom(factor);
    onMove();
  });
}

/** A picture for paper, which is no higher than it needs. */
function stillOf(model, subject, viewName) {
  const picture = new ScenePicture(model, new SceneCamera(WIDTH, 440).look(viewName, model.outline));
  picture.camera.look(viewName, model.outline);
  picture.paint(subject);
  return picture.canvas;
}

function nodeReading(model, subject, vertex) {
  const decimals = Math.max(0, 3 + Math.round(Math.log10(model.scene.metres)));
  const place = model.inFileAxes(model.points[vertex]).map((value, k) => `${"xyz"[k]} = ${+value.toFixed(decimals)}`);
  return `Node ${model.ids[vertex]}: ${place.join(", ")}${subject.reading?.(vertex) ?? ""}`;
}

function drawScene(elementId, scene) {
  const HINT = "Drag to turn, with Shift to move. Click and then scroll, or pinch, to zoom. Keys: arrows, + and −.";
  const model = new SceneModel(scene);
  const [plain, peaks] = [modelSubject(model), scene.peaks && peakSubject(model)];
  const subjects = [plain, peaks, scene.crossing && crossingSubject(model), ...modeSubjects(model)].filter(Boolean);
  const root = document.getElementById(elementId);
  const live = addElement(root, "div", { className: "scene" });
  const bar = addElement(live, "div", { className: "controls" });
  const picture = new ScenePicture(model, 480);
  live.append(Object.assign(picture.canvas, { tabIndex: 0 }));
  const reading = addElement(live, "p", { className: "note", textContent: HINT });

  const choice = addElement(bar, "select", { ariaLabel: "What is shown", hidden: subjects.length < 2 });
  for (const { name } of subjects) choice.add(new Option(name));
  if (scene.modesInAll > scene.modes.length) {
    addElement(choice, "option", { text: "Higher modes are not drawn", disabled: true });
  }
  const play = addElement(bar, "button", { className: "play" });
  const slider = addElement(bar, "input", { type: "range", max: 1000, ariaLabel: "Time" });
  const player = new ScenePlayer(picture, () => {
    play.hidden = slider.hidden = !player.subject.duration;
    play.textContent = player.isPlaying ? "Pause" : "Play";
    slider.value = 1000 * player.time / player.subject.duration || 0;
  });
  choice.onchange = () => player.show(subjects[choice.selectedIndex]);
  play.onclick = () => player.play(!player.isPlaying);
  slider.oninput = () => {
    player.time = slider.value / 1000 * player.subject.duration;
    player.isPlaying = false;
    player.request();
  };

  const views = addElement(bar, "span", { className: "views" });
  const press = (name) => {
    for (const button of views.children) button.ariaPressed = button.textContent === name;
  };
  const look = (name) => {
    picture.camera.look(name, model.outline);
    press(name);
  };
  for (const name of Object.keys(SceneCamera.VIEWS)) {
    addElement(views, "button", { textContent: name }).onclick = () => {
      look(name);
      player.paint();
    };
  }
  steerCamera(picture, () => {
    press(null);
    player.request();
  }, (place) => {
    const vertex = picture.vertexAt(place);
    reading.textContent = vertex < 0 ? HINT : nodeReading(model, player.subject, vertex);
  });
  picture.canvas.onpointerleave = ({ pointerType }) => { if (pointerType === "mouse") reading.textContent = HINT; };
  look("3-D");
  player.show(plain);

  const stills = addElement(root, "div", { className: "stills" });
  stills.append(stillOf(model, plain, "3-D"), stillOf(model, peaks ?? plain, "Plan"));
}
