// Files that are dropped on the page: what they are, and the keys that name them.
const quoted = (text) => JSON.stringify(text);
const listed = (names) => `[${names.map(quoted).join(", ")}]`;

const modelCase = (names) => `[bridge]
model = "fe"
file = ${listed(names)}

[[bridge.tracks]]

[traffic]
trains = ["HSLM"]
`;

/** The edits that add files to a list, which may be absent or a lone value. */
function appended(path, names) {
  const node = nodeAt(path);
  const fresh = names.filter((name) => ![node, ...node?.items ?? []].some((own) => own?.value === name));
  if (node?.items) return fresh.map((name, i) => ({ path: [...path, String(node.items.length + i)], source: quoted(name) }));
  return [{ path, source: `[${[...node ? [node.source] : [], ...fresh.map(quoted)].join(", ")}]` }];
}

/** Each has the `edits` to the open case if it `fits` that, and else the `text` of a new one. */
const ROLES = {
  train: { label: "A train, to add to this case", fits: () => kindOfCase() !== "records",
           edits: (names) => appended(["traffic", "trains"], names) },
  register: { label: "A register of bridges", fits: () => kindOfCase() === "line",
              edits: ([name]) => [{ path: ["line", "bridges"], source: quoted(name) }],
              text: ([name]) => `[line]\nbridges = ${quoted(name)}\n` },
  model: { label: "A finite-element model", fits: () => textAt("bridge", "model") === "fe",
           edits: (names) => [{ path: ["bridge", "file"], source: listed(names) }], text: modelCase },
  records: { label: "Measured records, to find their modes", fits: () => kindOfCase() === "records",
             edits: (names) => appended(["files"], names), text: (names) => `kind = "records"\nfiles = ${listed(names)}\n` },
  measured: { label: "Measured records, to calibrate this bridge", fits: () => kindOfCase() === "bridge",
              edits: (names) => appended(["measured", "records"], names) },
  case: { label: "A case", text: () => "" },
  other: { label: "Another file that this case names", fits: () => true, edits: () => [] },
};

async function likelyRole(file) {
  const start = (await file.slice(0, 2000).text()).toLowerCase();
  const ending = /\.(\w+)(\.gz)?$/.exec(file.name.toLowerCase())?.[1];
  if (ending === "toml") return /^\s*(\[\[vehicles|vehicles\s*=)/m.test(start) ? "train" : "case";
  if (["npy", "npz", "mat", "uff58"].includes(ending) || /^\s*58b?\s/m.test(start) && /^u/.test(ending)) return "records";
  if (["frd", "op2", "pch", "bdf", "dat", "nas", "blk", "unv", "uff"].includes(ending)) return "model";
  if (/^xls/.test(ending)) return "register";
  return /\btime/.test(start) ? "records" : /span|chainage/.test(start) ? "register" : "train";
}

async function chooseRole(files) {
  const fits = (role) => !$("bench").hidden && !!draft.tree && !!role.fits?.();
  const offered = Object.entries(ROLES).filter(([, role]) => fits(role) || role.text);
  const likely = await likelyRole(files[0]);
  const choices = offered.map(([value, { label }]) => element("label", {},
    element("input", { type: "radio", name: "role", value, required: true, checked: value === likely, autofocus: value === likely }), ` ${label}`));
  const question = files.length > 1 ? `What are these ${files.length} files?` : `What is ${files[0].name}?`;
  const note = element("p.note", {}, "A copy goes into the workbench's folder. No file there is replaced.");
  if (!await confirmed(question, "Add", [...choices, note])) return {};
  const name = $("dialog").querySelector(":checked").value;
  return { name, role: ROLES[name], isForThisCase: fits(ROLES[name]) };
}

async function addFiles(files) {
  if (!files.length || $("dialog").open) return;
  const large = files.find(({ size }) => size > data.uploadMebibytes * 2 ** 20);
  if (large) throw new Error(`${large.name} is over ${data.uploadMebibytes} MiB; copy it into the folder yourself, and name it in the form`);
  const { name, role, isForThisCase } = await chooseRole(files);
  if (!role) return;
  if (files.length > 1 && ["register", "case"].includes(name)) throw new Error("add one such file at a time");
  const names = [];
  for (const file of files) {
    notify(`Copying ${file.name}…`, { stays: true });
    const address = addressOf("upload", { case: isForThisCase ? draft.path : "new.toml", name: file.name });
    names.push((await (await fetched(address, { method: "POST", body: file })).json()).name);
  }
  notify(`Added as ${names.join(", ")}.`);
  if (name === "case") await openCase(names[0]);
  else if (!isForThisCase) await openDraft({ path: names[0].replace(/\.\w+(\.gz)?$/i, ".toml"), text: role.text(names) });
  else await change(() => role.edits(names));
  if (answer.state === "failed") studyAgain();
}

function wireUploads() {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    $("drop").hidden = false;
  });
  addEventListener("dragleave", ({ relatedTarget }) => { $("drop").hidden ||= !relatedTarget; });
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    $("drop").hidden = true;
    addFiles([...event.dataTransfer.files]);
  });
  $("add-file").onclick = $("choose-file").onclick = () => $("chooser").click();
  $("chooser").onchange = ({ target }) => {
    addFiles([...target.files]);
    target.value = "";
  };
}
