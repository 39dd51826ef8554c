// The numbers of a case that a slider or a map may vary.
const PLACES = /^(bridge\.(hinges_m|joints_m|segments\.(from|to)_m|(masses|dampers)\.x_m)|analysis\.points_m|fatigue\.details\.x_m)$/i;

/** Of a list, its largest. Of a distribution, its middle. */
function typicalValue(node) {
  if (node?.items) return largest(node.items.map(typicalValue).filter(isFinite));
  const [mean, mode, low, high] = ["mean", "mode", "low", "high"].map((name) => childOf(node, name)?.value);
  const value = node?.keys ? mean ?? mode ?? (low + high) / 2 : node?.value;
  return typeof value === "number" && isFinite(value) ? value : undefined;
}

/** Those that grow with it, each with its path. */
function numbersUnder(node, path) {
  if (node?.items) return node.items.flatMap((item, i) => numbersUnder(item, [...path, String(i)]));
  if (node?.keys) return ["mean", "sd", "low", "mode", "high"].flatMap((name) => numbersUnder(childOf(node, name), [...path, name]));
  return typeof node?.value === "number" ? [{ path, value: node.value }] : [];
}

/** One key, as the case has it now. All its numbers are scaled together. */
class Input {
  constructor(path, label = wordsOf(path.at(-1)).label, reach = 2) {
    const node = nodeAt(path);
    const usual = path.at(-1).endsWith("_factor") ? 1 : answer.deck?.values[path.join(".")];
    Object.assign(this, { path, label, reach, id: path.join("."), unit: wordsOf(path.at(-1)).unit });
    this.value = node ? typicalValue(node) : usual && rounded(usual);
    this.numbers = node ? numbersUnder(node, path) : [{ path, value: this.value }];
    if (this.id !== "bridge.spans_m") return;
    for (const [own, place] of valuesUnder(draft.tree)) {
      if (PLACES.test(tableName(own))) this.numbers.push(...numbersUnder(place, own));
    }
  }

  /** A value near that one with which every number stays short. */
  nearest(value) {
    return this.numbers.length > 1 ? rounded(this.value * (value / this.value).toFixed(2), 12) : rounded(value);
  }

  edits(value) {
    const scaled = this.numbers.map((own) =>
      ({ path: own.path, source: typedNumber(this.value ? rounded(own.value * value / this.value, 12) : value) }));
    return this.id === "bridge.damping_percent" ? [{ path: ["bridge", "type"] }, ...scaled] : scaled;
  }

  text(value) { return `${typedNumber(rounded(value, 4))} ${this.unit}`.trim(); }
}

const isCalibrated = () => Object.keys(nodeAt(["measured"])?.keys ?? {}).length > 0;
const isSampled = (path) => !!nodeAt(["sampling", "file"]) && !!answer.deck?.sampled.includes(tableName(path));
/** A calibration would undo what is varied, to fit the measurements again. */
const canVary = () => !!draft.tree && kindOfCase() === "bridge" && !isCalibrated();

/** Span, mass, stiffness and damping, by whichever keys this case gives them. */
function mainInputs() {
  if (!canVary()) return [];
  const isImported = ["fe", "modes", "matrices"].includes(textAt("bridge", "model"));
  const given = (...choices) => choices.find(([name]) => nodeAt(["bridge", name]) &&
    !nodeAt(["bridge", "segments"])?.items?.some((segment) => childOf(segment, name)));
  const chosen = [
    !isImported && ["spans_m", nodeAt(["bridge", "spans_m"])?.items?.length > 1 ? "Main span" : "Span"],
    isImported ? ["mass_factor", "Mass factor"]
      : given(["mass_kg_per_m", "Mass"], ["added_mass_kg_per_m", "Added mass", 3], ["density_kg_per_m3", "Density"]),
    !isImported && given(["EI_Nm2", "Stiffness", 4], ["first_frequency_hz", "Frequency"]) ||
      ["stiffness_factor", "Stiffness factor", 4],
    ["damping_percent", "Damping", 5]];
  return chosen.filter(Boolean).map(([name, ...more]) => new Input(["bridge", name], ...more))
    .filter(({ value, path }) => value > 0 && !isSampled(path));
}

/** Those, and every other physical number that the case gives. */
function allInputs() {
  const inputs = mainInputs();
  const paths = valuesUnder(draft.tree).map(([path]) => (DISTRIBUTION.some(({ name }) => name === path.at(-1)) ? path.slice(0, -1) : path));
  for (const path of canVary() ? paths : []) {
    const key = keysIn(tableName(path.slice(0, -1))).find(({ name }) => name.toLowerCase() === path.at(-1).toLowerCase());
    if (!["property", "number"].includes(key?.type)) continue;
    const within = path.slice(1, -1).map((part) => (isNumbered(part) ? +part + 1 : part)).join(" ");
    const input = new Input([...path.slice(0, -1), key.name], wordsOf(key.name).label + (within && ` (${within})`));
    if (isFinite(input.value) && !isSampled(input.path) && !inputs.some(({ id }) => id === input.id)) inputs.push(input);
  }
  return inputs;
}

/** Each slider's middle is the value that the case last got in another way. */
const sliders = new Map();

function sliderFor(input) {
  const output = element("output", { "aria-hidden": true });
  const range = element("input", { type: "range", min: -50, max: 50, id: `slide-${input.id}`, ariaLabel: input.label });
  const slider = { row: element("label", { title: input.id }, element("span", {}, input.label), output, range) };
  slider.show = (value) => {
    slider.value = value;
    range.ariaValueText = output.value = slider.input.text(value);
  };
  slider.centre = (own) => {
    slider.input = own;
    range.value = 0;
    slider.show(own.value);
  };
  range.oninput = () => {
    const own = slider.input;
    slider.show(+range.value ? own.nearest(own.value * own.reach ** (range.value / 50)) : own.value);
    const edits = own.edits(slider.value);
    change(() => edits, range.id, [own]);
  };
  range.onchange = async () => {
    if (Math.abs(range.value) < 50) return;
    await changes.done;
    changes.group = null;
    slider.centre(new Input(slider.input.path, slider.input.label, slider.input.reach));
  };
  return slider;
}

function showSliders() {
  const rows = mainInputs().map((input) => {
    const name = input.id + input.label;
    if (!sliders.has(name)) sliders.set(name, sliderFor(input));
    const slider = sliders.get(name);
    if (changes.group !== `slide-${input.id}` && !(slider.input && changes.group?.startsWith("slide-") && slider.value === input.value &&
                                                    slider.input.numbers.length === input.numbers.length)) slider.centre(input);
    return slider.row;
  });
  if (draft.tree && isCalibrated()) {
    rows.push(element("p.note.wide", {}, "The measurements adjust the values of this case, so it has no sliders and no map. " +
                                         (answer.deck ? `The calibrated bridge is ${answer.deck.words}.` : "")));
  }
  const box = $("sliders");
  if (rows.length !== box.children.length || rows.some((row, i) => row !== box.children[i])) refill(box, rows);
}
