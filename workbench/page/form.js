// The case as a form. Each field knows its path, and the text stays the one truth.
const SECTIONS = ["bridge", "traffic", "limits", "scenarios", "analysis", "sampling", "reliability", "track",
                  "measured", "fatigue", "fleet", "line", "project", "output"];
const USUAL = {
  "": ["files"],
  bridge: ["model", "spans_m", "type", "damping_percent"],
  "bridge:beam": ["mass_kg_per_m", "EI_Nm2"],
  "bridge:plate": ["width_m", "thickness_m", "E_Pa", "poisson", "density_kg_per_m3"],
  "bridge:fe": ["file", "units", "up", "tracks"],
  "bridge:modes": ["frequencies", "shapes"],
  "bridge:matrices": ["stiffness", "mass", "track"],
  "bridge.section": ["shape", "width_m", "height_m"],
  "bridge.segments": ["from_m", "to_m"],
  traffic: ["trains", "line_speed_kmh", "maintenance"],
  limits: ["acceleration_ms2", "edition"],
  line: ["bridges", "bridge"],
  project: ["name", "structure", "prepared_by"],
};
const LISTS = ["spans_m", "trains", "files", "records", "waive"];
const SPREADS = { normal: ["mean", "cov"], uniform: ["low", "high"], triangular: ["low", "mode", "high"] };
const DISTRIBUTION = [
  { name: "distribution", type: "choice", choices: ["normal", "lognormal", "gumbel", "weibull", "uniform", "triangular"] },
  { name: "mean" }, { name: "cov", help: "The standard deviation over the mean: 0.05 is 5 %" },
  { name: "sd", help: "The standard deviation, in place of cov" }, { name: "low" }, { name: "mode" }, { name: "high" }];

/** `asked` are the fields that stay although the case does not have their keys. */
const form = { fields: [], asked: new Set(), typing: null };
const idOf = (path) => `key-${path.join(".")}`;

function forgetForm() {
  Object.assign(form, { asked: new Set(), typing: null, outline: null });
}

/** A plain list without its brackets, and text without its quotes. */
function shownText(node) {
  const bare = (own) => (typeof own.value === "string" ? own.value : own.source);
  if (!node || "value" in node) return node ? bare(node) : "";
  const isPlain = node.items?.length && node.items.every((own) => "value" in own && !/[,;"[{]/.test(bare(own)) &&
                                                         !(typeof own.value === "string" && isFinite(own.value)));
  if (isPlain) return node.items.map(bare).join(", ");
  return node.source?.replace(/^\s*#.*$|#[^"'\n]*$/gm, "").replace(/\s*\n\s*/g, " ") ?? "(see the text)";
}

function typeInto(path, key, typed) {
  form.asked.add(idOf(path));
  const isText = key.type === "text" || key.type === "choice";
  const isList = LISTS.includes(key.name);
  const edits = [typed.trim() ? { path, typed, is_text: isText, is_list: isList } : { path }];
  // The code's damping and a given one exclude each other.
  const rival = { "bridge.type": "damping_percent", "bridge.damping_percent": "type" }[path.join(".")];
  if (rival && typed.trim()) edits.unshift({ path: ["bridge", rival] });
  change(() => edits, idOf(path));
}

function controlFor(path, key) {
  const choices = key.type === "flag" ? ["true", "false"] : key.choices;
  const control = element(choices ? "select" : "input", { id: idOf(path), "aria-describedby": `${idOf(path)}-help` });
  if (choices) control.append(new Option("", ""), ...choices.map((choice) => new Option(choice)));
  else Object.assign(control, { autocomplete: "off", spellcheck: false });
  control[choices ? "onchange" : "oninput"] = () => {
    form.typing = control.id;
    if (key.name === "distribution" && control.value) change(() => [redistributed(path.slice(0, -1), control.value)]);
    else typeInto(path, key, control.value);
  };
  control.onblur = () => { if (control.isConnected && document.hasFocus()) form.typing = null; };
  form.fields.push({ path, key, control });
  return control;
}

/** The edit that gives a key a distribution of that kind, or with none its plain mean. */
function redistributed(path, kind) {
  const node = nodeAt(path);
  const mean = typicalValue(node) ?? answer.deck?.values[path.join(".")] ?? 1;
  const old = (name) => childOf(node, name)?.value;
  if (!kind) return { path, source: typedNumber(mean) };
  const usual = { mean, cov: 0.05, low: rounded(0.9 * mean), mode: mean, high: rounded(1.1 * mean) };
  const names = SPREADS[kind] ?? ["mean", old("sd") ? "sd" : "cov", ...(old("mean") ? ["low", "high"].filter(old) : [])];
  const numbers = names.map((name) => `${name} = ${typedNumber(+old(name) || usual[name])}`);
  return { path, source: `{ distribution = "${kind}", ${numbers.join(", ")} }` };
}

function fieldRow(path, key, unit = wordsOf(key.name).unit) {
  const id = idOf(path);
  const node = nodeAt(path);
  const isRandom = key.type === "property" && !!node?.keys;
  const { label } = wordsOf(key.name);
  const row = element("div.field", {}, element("label", { htmlFor: id, title: key.name }, label));
  const control = isRandom ? element("span.note", {}, "random") : controlFor(path, key);
  const isLong = !unit && key.type !== "property" && key.type !== "number" && key.type !== "integer";
  if (isLong) control.classList.add("long");
  row.append(control, isLong ? "" : element("span.unit", {}, isRandom ? "" : unit));
  if (key.type === "property" && !(node?.items?.length > 1)) {
    row.append(button("±", () => change(() => [redistributed(path, isRandom ? null : "lognormal")]), {
      className: "icon", id: `${id}-random`, ariaPressed: isRandom, ariaLabel: `${label} is random`,
      title: isRandom ? "Take its mean" : "Make it random" }));
  }
  if (key.help) row.append(element("span.help", { id: `${id}-help` }, key.help));
  if (path.join(".") === "traffic.trains") row.append(trainChooser(path));
  if (!isRandom) return row;
  const usual = SPREADS[textAt(...path, "distribution")] ?? ["mean", childOf(node, "sd") ? "sd" : "cov"];
  const isWanted = ({ name }) =>
    name === "distribution" || usual.includes(name) || childOf(node, name) || form.asked.has(idOf([...path, name]));
  row.append(element("div.inner", {}, ...DISTRIBUTION.filter(isWanted).map((own) =>
    fieldRow([...path, own.name], { type: "number", ...own }, ["distribution", "cov"].includes(own.name) ? "" : unit))));
  return row;
}

function tableBox(path, legend) {
  const remove = () => {
    form.asked = new Set([...form.asked].filter((id) => !id.startsWith(idOf(path))));
    change(() => [{ path }]);
  };
  return element("fieldset", { id: idOf(path) },
                 element("legend", {}, legend, button("×", remove, { className: "icon", ariaLabel: `Remove ${legend}` })),
                 ...tableRows(path));
}

function listBoxes(path, { name, help }) {
  const items = nodeAt(path)?.items ?? [];
  const single = capitalised(name.replace(/(?<=ss)es$|s$/, ""));
  const add = () => change(() => [{ path: [...path, String(nodeAt(path)?.items?.length ?? 0)], source: "{}" }]);
  return [...items.map((_, i) => tableBox([...path, String(i)], `${single} ${i + 1}`)),
          button(`Add a ${single.toLowerCase()}`, add, { className: "adder", id: `${idOf(path)}-add`, title: help })];
}

function keyRows(path, key) {
  const node = nodeAt(path);
  const isTable = node ? node.keys : key.type === "table";
  if (key.type === "tables" && (!node || node.items?.every((item) => item.keys))) return listBoxes(path, key);
  return [isTable && (key.type !== "property" && !node?.source || key.type.startsWith("table"))
    ? tableBox(path, wordsOf(key.name).label) : fieldRow(path, key)];
}

/** A small table shows all its keys. A large one shows those that are given or usual, and offers the rest. */
function tableRows(path) {
  const table = tableName(path);
  const node = nodeAt(path);
  const known = keysIn(table);
  const isKnown = (name) => known.some((key) => key.name.toLowerCase() === name.toLowerCase());
  const strays = Object.values(node?.keys ?? {}).filter(({ name }) => !isKnown(name) && (table || name !== "kind"))
    .map(({ name }) => ({ name, type: "composite" }));
  const ownKeys = table !== "bridge" || nodeAt(["bridge", "section"]) ? [] : USUAL[`bridge:${textAt("bridge", "model") || "beam"}`];
  const usual = kindOfCase() === "line" && table === "bridge" ? [] : [...USUAL[table] ?? [], ...ownKeys ?? []];
  const isWanted = ({ name }) => childOf(node, name) || form.asked.has(idOf([...path, name])) ||
    (USUAL[table] ? usual.includes(name) : path.length > 1 || known.length < 6);
  const first = ["model", "name", "spans_m", "mass_kg_per_m", "EI_Nm2", "trains", "line_speed_kmh", "shape", "from_m", "to_m"];
  const rank = ({ name, type }) => (first.includes(name) ? first.indexOf(name) : type.startsWith("table") ? 99 : 50);
  const rows = [...known.filter(isWanted).sort((a, b) => rank(a) - rank(b)), ...strays]
    .flatMap((key) => keyRows([...path, key.name], key));
  const others = known.filter((key) => !isWanted(key)).sort((a, b) => a.name.localeCompare(b.name));
  return others.length ? [...rows, keyChooser(path, others)] : rows;
}

function keyChooser(path, keys) {
  const options = keys.map(({ name, help }) => new Option(`${wordsOf(name).label}: ${help}`, name));
  return chooserOf(path, `Add a key to ${path.at(-1)?.replace(/^\d+$/, "this") ?? "the case"}…`, options, (name) => {
    const id = idOf([...path, name]);
    form.asked.add(id);
    showForm();
    ($(id)?.querySelector("input, select") ?? $(id) ?? $(`${id}-add`)).focus();
  });
}

const trainChooser = (path) => chooserOf(path, "Add a built-in train…", ["HSLM", ...data.trains].map((name) => new Option(name)),
                                         (name) => change(() => appended(path, [name])));

/** Arrow keys would take each option that they pass, so a choice by keyboard waits for Enter. */
function chooserOf(path, label, options, take) {
  const chooser = element("select.adder", { id: `${idOf(path)}-more`, ariaLabel: label }, new Option(label, ""), ...options);
  const add = () => {
    const { value } = chooser;
    chooser.value = "";
    if (value) take(value);
  };
  let isBrowsing = false;
  chooser.onkeydown = (event) => {
    isBrowsing = true;
    setTimeout(() => { isBrowsing = false; });
    if (event.key !== "Enter" || !chooser.value) return;
    event.preventDefault();
    add();
  };
  chooser.onchange = () => isBrowsing || add();
  return chooser;
}

function section({ name, help, type }) {
  const summary = element("summary", { id: idOf([name]) }, capitalised(name), element("small", {}, help));
  const open = (form.outline && $(summary.id)?.parentElement.open) ?? !!nodeAt([name]);
  return element("details", { open }, summary,
                 element("div", {}, ...(type === "tables" ? listBoxes([name], { name, help }) : tableRows([name]))));
}

function formParts() {
  if (!draft.tree) return [element("p", {}, "The form needs a text that can be read. Mend it under Text, or undo.")];
  if (kindOfCase() === "records") {
    return [element("details", { open: true }, element("summary", {}, "Records"), element("div", {}, ...tableRows([])))];
  }
  const rank = ({ name }) => (name === "line" && nodeAt(["line"]) ? -1 : SECTIONS.indexOf(name));
  return keysIn("").filter(({ name }) => SECTIONS.includes(name)).sort((a, b) => rank(a) - rank(b)).map(section);
}

/** The fields are made anew only if they are others, since that would disturb the user's typing. */
function showForm({ overrulesTyping = false } = {}) {
  const shown = form.fields;
  form.fields = [];
  const parts = formParts();
  const outline = parts.flatMap((part) => [...part.querySelectorAll("[id]")].map(({ id }) => id)).join();
  const typed = !overrulesTyping && form.typing && $(form.typing)?.value;
  if (outline === form.outline) {
    form.fields = shown;
  } else {
    const { typing } = form;
    for (const { path, control } of form.fields) control.value = control.id === typing && typed || shownText(nodeAt(path));
    refill($("form"), parts);
    Object.assign(form, { outline, typing });
  }
  for (const { path, control } of form.fields) {
    if (control.id !== form.typing || overrulesTyping) setControl(control, shownText(nodeAt(path)));
  }
  showDefaults();
}

function setControl(control, text) {
  const option = control.options && [...control.options].find(({ value }) => value.toLowerCase() === text.toLowerCase());
  if (control.options && !option) control.add(new Option(text));
  control.value = option?.value ?? text;
}

/** An empty field shows the value that the case has come to. */
function showDefaults() {
  for (const { path, control } of form.fields) {
    const value = nodeAt(path) ? "" : answer.deck?.values[path.join(".")] ?? "";
    const text = typeof value === "number" ? typedNumber(rounded(value, 4)) : String(value);
    if (control.options) control.options[0].text = text && `(${text})`;
    else control.placeholder = text;
    const isAdjusted = isCalibrated() && /^bridge\.(EI_Nm2|first_frequency_hz|E_Pa|stiffness_factor|damping_percent|type)$/.test(tableName(path));
    control.closest(".field").dataset.overridden =
      isSampled(path) ? "The file of samples replaces this value." : isAdjusted ? "The measurements may replace this value." : "";
  }
}
