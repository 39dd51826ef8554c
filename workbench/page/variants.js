// Pinned variants of the case, side by side.
const MOST_PINS = 8;

/** All that a comparison needs, so that a pin never has to be computed again. */
function snapshot(name) {
  const { peaks, checks, remarks, ...figures } = answer.result;
  const worst = peaks.speeds.map((_, i) => largest(peaks.trains.map(({ acceleration }) => acceleration[i])));
  const values = Object.fromEntries(valuesUnder(draft.tree).map(([path, node]) => [path.join("."), shownText(node)]));
  return { name, text: draft.text, figures, values, speeds: peaks.speeds, worst, limit: peaks.limit };
}

function pinVariant() {
  const same = draft.pins.find(({ text }) => text === draft.text);
  if (!same && draft.pins.length === MOST_PINS) throw new Error(`remove a variant first; the page compares ${MOST_PINS}`);
  const name = same?.name ?? [..."ABCDEFGHI"].map((letter) => `Variant ${letter}`).find((own) => !draft.pins.some((pin) => pin.name === own));
  draft.pins = [...draft.pins.filter((pin) => pin !== same), snapshot(name)];
  notify(`Pinned as ${name}.`);
  showPins();
}

function showPins() {
  keepDraft();
  showVariants();
}

function pinHeading(pin, i, isPinned) {
  const rename = ({ target }) => {
    pin.name = target.value;
    keepDraft();
  };
  return element("th", { scope: "col" }, swatch(COLOURS[i % 10]),
                 isPinned ? element("input", { value: pin.name, id: `pin-${i}`, ariaLabel: "The variant's name", oninput: rename }) : ` ${pin.name}`);
}

function pinButtons(pin, i) {
  const remove = () => {
    draft.pins = draft.pins.filter((other) => other !== pin);
    showPins();
  };
  return element("td", {}, button("Restore", () => change(() => pin.text), { id: `restore-${i}`, disabled: pin.text === draft.text }),
                 " ", button("Remove", remove, { id: `unpin-${i}` }));
}

function showVariants() {
  const { pins } = draft;
  tabOf("variants").textContent = pins.length ? `Variants (${pins.length})` : "Variants";
  if (!isShown("variants")) return;
  const isNew = isCurrent() && answer.result.kind === "bridge" && !pins.some(({ text }) => text === draft.text);
  const all = isNew ? [...pins, snapshot("The case now")] : pins;
  $("no-pins").hidden = pins.length > 0;
  $("pins").hidden = $("compared").parentElement.hidden = !pins.length;
  if (!pins.length) return;
  const row = (label, cell) => element("tr", {}, element("th", { scope: "row" }, label), ...all.map(cell));
  const figureRow = (label, text) => row(label, ({ figures }) => element("td", {}, text(figures)));
  const differing = [...new Set(all.flatMap(({ values }) => Object.keys(values)))]
    .filter((key) => all.some(({ values }) => values[key] !== all[0].values[key]));
  refill($("pins"), [
    element("thead", {}, element("tr", {}, element("td"), ...all.map((pin, i) => pinHeading(pin, i, i < pins.length)))),
    element("tbody", {},
            row("Verdict when pinned", ({ figures: { verdict } }) => element("td", { className: verdict }, verdict)),
            figureRow("Permitted line speed", permittedText),
            figureRow("Peak acceleration", ({ acceleration }) => `${figure(acceleration)} m/s²`),
            figureRow("Highest utilisation", ({ utilisation }) => utilisation?.toFixed(2)),
            figureRow("First frequency", ({ frequency }) => `${figure(frequency)} Hz`),
            ...differing.map((key) => row(key, ({ values }) => element("td", {}, values[key] ?? "–"))),
            row("", (pin, i) => (i < pins.length ? pinButtons(pin, i) : element("td"))))]);

  const speeds = [...new Set(all.flatMap((pin) => pin.speeds))].sort((a, b) => a - b);
  const chart = liveChart("compared", { events: [] });
  chart.data.datasets = [...all.map((pin, i) => curve(points(pin.speeds, pin.worst), COLOURS[i % 10], { borderWidth: 1.8 })),
                         ...limitRules({ limit: all.at(-1).limit, defects: 1 }, speeds[0], speeds.at(-1))];
  chart.options.scales = { x: speedAxis("speed, km/h", speeds), y: axis("worst train, m/s²", { min: 0 }) };
  chart.update();
}
