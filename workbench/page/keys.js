// The table of keys, and the tree of a case's values, from form.cpp.
const UNITS = Object.entries({
  _kgm2_per_m: "kg·m²/m", _kg_per_m3: "kg/m³", _Nm_per_rad: "N·m/rad", _kg_per_m: "kg/m", _Ns_per_m: "N·s/m",
  _N_per_m: "N/m", _percent: "%", _kgm2: "kg·m²", _Nm2: "N·m²", _ms2: "m/s²", _kmh: "km/h", _MPa: "MPa",
  _deg: "°", _rad: "rad", _Pa: "Pa", _kg: "kg", _hz: "Hz", _mm: "mm", _kN: "kN", _m2: "m²", _m3: "m³",
  _N: "N", _m: "m", _s: "s" });

/** "mass_kg_per_m" is "Mass", in "kg/m". */
function wordsOf(name) {
  const [ending, unit] = UNITS.find(([own]) => name.endsWith(own)) ?? ["", ""];
  const label = name.slice(0, name.length - ending.length).replaceAll("_", " ");
  return { label: label.length > 1 ? capitalised(label) : label, unit };
}

const isNumbered = (key) => /^\d+$/.test(key);
const tableName = (path) => path.filter((key) => !isNumbered(key)).join(".");
const childOf = (node, key) => node?.items?.[key] ??
  (node?.keys && Object.hasOwn(node.keys, key.toLowerCase()) ? node.keys[key.toLowerCase()] : undefined);
const nodeAt = (path, tree = draft.tree) => path.reduce(childOf, tree);
const textAt = (...path) => String(nodeAt(path)?.value ?? "").toLowerCase();

/** "bridge", "line" or "records". A line's case that picks one bridge is still a line's. */
const kindOfCase = () => (textAt("kind") === "records" ? "records" : nodeAt(["line"]) ? "line" : "bridge");

const RECORD_KEYS = ["rate_hz", "unit", "use", "train", "speed_kmh", "low_pass_hz", "least_peak_ms2", "triggered",
                     "highest_frequency_hz"];

/** Those that the table may have, in the case as it is. */
function keysIn(table) {
  if (!table && kindOfCase() === "records") {
    return [{ name: "files", help: "The files of measured accelerations", type: "composite" },
            { name: "earlier_files", help: "Records to compare them with", type: "composite" },
            ...keysIn("measured").filter(({ name }) => RECORD_KEYS.includes(name))];
  }
  const model = textAt("bridge", "model") || "beam";
  return data.keys.filter((key) => key.table === table && (key.models?.includes(model) ?? true));
}

/** Each plain value or list under a node, with its path. */
function valuesUnder(node, path = []) {
  if (!node) return [];
  if (node.items && node.source || "value" in node) return [[path, node]];
  const children = node.items ? [...node.items.entries()] : Object.values(node.keys).map((own) => [own.name, own]);
  return children.flatMap(([key, own]) => valuesUnder(own, [...path, String(key)]));
}
