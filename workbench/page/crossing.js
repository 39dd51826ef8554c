// One train crossing the deck, with its histories.
const SLOWING = 4;

/** `view` is what crossing_view gave for the question `asked`. */
let crossing = {};

function forgetCrossing() {
  crossing = { time: 0, isPlaying: !matchMedia("(prefers-reduced-motion)").matches };
}

function watchCrossing(train, speed) {
  forgetCrossing();
  Object.assign(crossing, { train, speed });
  showPanel("crossing");
  $("play").focus();
}

async function showCrossing() {
  const own = crossing;
  const asked = isCurrent() && answer.result.kind === "bridge" && `${answer.job} ${own.speed} ${own.train}`;
  $("crossing-views").classList.toggle("stale", !asked || own.shown !== asked);
  if (!isShown("crossing") || !asked || own.asked === asked) return;
  const curves = curvesOf(answer.result.peaks, true);
  if (!curves.some(({ name }) => name === own.train)) {
    const { name, top } = curves.reduce((worst, other) => (other.top.y > worst.top.y ? other : worst));
    Object.assign(own, { train: name, speed: top.x });
    await showCrossing();
    return;
  }
  own.asked = asked;
  $("train").replaceChildren(...curves.map(({ name }) => new Option(name, name, false, name === own.train)));
  $("speed").value = rounded(own.speed, 4);
  const view = await ask("crossing", { job: answer.job, train: own.train, speed: own.speed }).catch((error) => error);
  if (own !== crossing || own.asked !== asked) return;
  $("crossing-note").textContent = view instanceof Error ? sentence(view.message) : crossingNote(view);
  if (view instanceof Error) return;
  Object.assign(own, { view, shown: asked, end: view.acceleration.x.at(-1), deck: answer.deck.drawing });
  own.deepest = view.frames && largest(view.frames.map((frame) => largest(frame.map(Math.abs))));
  drawHistories(view, own.end);
  showCrossing();
  playCrossing(own.isPlaying);
}

function crossingNote({ title: name, acceleration, displacement, frames }) {
  const peak = ({ y, at }, factor, unit) => `${figure(factor * largest(y.map(Math.abs)))} ${unit} at x = ${figure(at)} m`;
  return `${name}: ${peak(acceleration, 1, "m/s²")}, and ${peak(displacement, 1000, "mm")}. ` +
    (frames ? `It plays ${SLOWING} times slower than life, and the deflection is enlarged.`
            : "The direct method gives no deflected shape, and the train is drawn from the left.");
}

function drawHistories({ acceleration, displacement, limit }, end) {
  const drawOne = (id, { x, y }, factor, unit, more) => {
    const chart = liveChart(id, { events: [], onResize: () => requestAnimationFrame(drawMoment) });
    chart.data.datasets = [curve(points(x, y, factor), BLUE, { borderWidth: 1 }), ...more];
    const isLower = id === "displacement";
    chart.options.scales = {
      x: axis(isLower ? "time, s" : "", { min: 0, max: end, ticks: { includeBounds: false, display: isLower } }),
      y: axis(unit, { reverse: isLower, ticks: { maxTicksLimit: 5 }, afterFit: (scale) => { scale.width = 56; } }) };
    chart.update();
  };
  drawOne("acceleration", acceleration, 1, "m/s²", [-limit, limit].map((y) => rule([0, y], [end, y], RED, { borderWidth: 1 })));
  drawOne("displacement", displacement, 1000, "mm", []);
}

/** The deck in the middle, with room on each side to see the train come. */
function drawStage({ view, deck, deepest, time }) {
  const [level, swing] = [64, 26];
  const scale = WIDTH / (deck.length + Math.max(30, 0.5 * deck.length));
  const across = (x) => WIDTH / 2 + scale * (x - deck.length / 2);
  const frame = view.frames?.[Math.min(Math.round(time / view.frameSeconds), view.frames.length - 1)] ?? [0, 0];
  const downAt = (x) => {
    if (x <= 0 || x >= deck.length) return level;
    const place = x / deck.length * (frame.length - 1);
    const [left, right] = frame.slice(Math.floor(place));
    return level + swing * (left + (right - left) * (place % 1)) / (deepest || 1);
  };
  const line = frame.map((mm, i) => [across(deck.length * i / (frame.length - 1)), level + 4 + swing * mm / (deepest || 1)]);
  const way = Math.sign(view.velocity);
  const front = view.entry + view.velocity * time;
  const axles = view.axles.map((behind) => front - way * behind);
  const [nose, tail] = [across(front + 3 * way), across(axles.at(-1) - 3 * way)];
  const wheel = Math.min(Math.max(0.46 * scale, 2), 6);
  const ground = (from, to) => shape("rect", { x: from, y: level, width: to - from, height: 50, fill: "#ece5d6" });
  $("stage").replaceChildren(
    ground(0, across(0) - 3), ground(across(deck.length) + 3, WIDTH),
    shape("line", { x1: across(0), x2: across(deck.length), y1: level + 4, y2: level + 4, stroke: FAINT, "stroke-dasharray": "3 3" }),
    ...deck.supports.map(({ x }) => shape("path", { d: `M${across(x)} ${level + 8}l7 14h-14z`, fill: INK })),
    shape("polyline", { points: line.join(" "), fill: "none", stroke: BLUE, "stroke-width": 8, "stroke-linejoin": "round" }),
    shape("path", { d: `M${tail} 18H${nose - 56 * way}q${38 * way} 0 ${56 * way} 34H${tail}z`, fill: "#eef1f5", stroke: FAINT }),
    shape("line", { x1: tail + 8 * way, x2: nose - 50 * way, y1: 30, y2: 30, stroke: "#7f93ad", "stroke-width": 8,
                    "stroke-dasharray": "16 6" }),
    ...axles.filter((x) => across(x) > -wheel && across(x) < WIDTH + wheel).flatMap((x) => [
      shape("line", { x1: across(x), x2: across(x), y1: 52, y2: downAt(x) - wheel, stroke: FAINT }),
      shape("circle", { cx: across(x), cy: downAt(x) - wheel, r: wheel, fill: INK })]));
}

function drawMoment() {
  if (!crossing.view) return;
  drawStage(crossing);
  $("time").value = 1000 * crossing.time / crossing.end;
  $("time").ariaValueText = $("clock").textContent = `${crossing.time.toFixed(2)} s`;
  for (const id of ["acceleration", "displacement"]) {
    const { scales, chartArea } = Chart.getChart(id);
    $(id).nextElementSibling.style =
      `left: ${scales.x.getPixelForValue(crossing.time)}px; top: ${chartArea.top}px; height: ${chartArea.height}px`;
  }
}

function playCrossing(isPlaying) {
  const own = crossing;
  own.isPlaying = isPlaying;
  $("play").textContent = isPlaying ? "Pause" : "Play";
  cancelAnimationFrame(own.frame);
  let last = performance.now();
  const advance = () => {
    if (own !== crossing || !own.view || !isShown("crossing")) return;
    const now = performance.now();
    if (own.isPlaying) own.time = (own.time + Math.min(now - last, 100) / 1000 / SLOWING) % own.end;
    last = now;
    drawMoment();
    if (own.isPlaying) own.frame = requestAnimationFrame(advance);
  };
  advance();
}

function wireCrossing() {
  forgetCrossing();
  $("play").onclick = () => playCrossing(!crossing.isPlaying);
  $("time").oninput = () => {
    crossing.time = $("time").value / 1000 * crossing.end;
    playCrossing(false);
  };
  $("train").onchange = $("speed").onchange = () => {
    const speed = +$("speed").value.replace(",", ".");
    if (!(speed >= 1 && speed <= 2000)) return notify("Give a speed from 1 to 2,000 km/h.", { isFault: true });
    Object.assign(crossing, { train: $("train").value, speed, time: 0 });
    return showCrossing();
  };
  $("crossing").addEventListener("shown", () => playCrossing(crossing.isPlaying));
}
