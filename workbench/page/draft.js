// The case that is being worked on: changing it, keeping it, and saving it.
const MOST_UNDONE = 200;

/**
 * `saved` is the text of its file that the user knows, if it has one, and `onDisk` that which the file was last seen
 * to have. `tree` is absent while the text is no TOML.
 */
let draft = null;
const changes = { waiting: [], isBusy: false, earlier: [], group: null };
const isSettled = () => !changes.isBusy;

/**
 * `make` gives the edits, or a whole new text. It is called when the changes before it have been made.
 * Each change of a group, such as a field's keystroke, takes the place of the last, and so leaves no trace of it.
 * `inputs` are those that it varies, if it changes nothing else.
 */
function change(make, group = null, inputs = null) {
  if (group && changes.waiting.at(-1)?.group === group) changes.waiting.pop();
  changes.waiting.push({ make, group, inputs });
  if (changes.isBusy) return changes.done;
  changes.isBusy = true;
  showAnswer();
  return (changes.done = makeChanges());
}

async function makeChanges() {
  let wasRefused = false;
  while (changes.waiting.length) {
    const { make, group, inputs } = changes.waiting.shift();
    if (!group || group !== changes.group) Object.assign(changes, { base: draft.text, isRemembered: group === "undo" });
    const made = make();
    const [text, edits] = typeof made === "string" ? [made, []] : [changes.base, made];
    try {
      const reply = await ask("edit", { path: draft.path, text, edits });
      if (reply.text !== draft.text && !changes.isRemembered) {
        Object.assign(changes, { earlier: [...changes.earlier.slice(-MOST_UNDONE), draft.text], isRemembered: true });
      }
      const staysOnMap = inputs && isOnMap(inputs);
      changes.group = group;
      Object.assign(draft, { text: reply.text, tree: reply.tree });
      if (staysOnMap) designMap.cases.add(caseAsked());
    } catch ({ message }) {
      notify(sentence(message), { isFault: true });
      wasRefused ||= edits.length > 0;
      if (!edits.length) Object.assign(draft, { text, tree: undefined });
    }
    followCase();
  }
  changes.isBusy = false;
  showCase({ overrulesTyping: wasRefused || changes.group === "undo" });
  keepDraft();
}

const undo = () => change(() => changes.earlier.pop() ?? draft.text, "undo");

/** An example that was only looked at is no work to lose. */
const hasWork = (own) => own.text !== (own.saved ?? own.example) || own.pins.length > 0;

let keeping = Promise.resolve();
/** One request at a time, so that each has the last one's revision. */
function keepDraft(own = draft) {
  if (own.isQueued) return keeping;
  own.isQueued = true;
  keeping = keeping.then(async () => {
    own.isQueued = false;
    const { id, revision, path, text, saved, example, pins } = own;
    if (hasWork(own)) {
      Object.assign(own, await ask("keep", { id, revision, path, text, saved, example, pins }));
    } else if (id) {
      await ask("discard", { id, revision });
      own.id = undefined;
    }
    own.kept = text;
    if (own === draft) rememberPlace();
  }).catch(({ message }) => notify(`Your changes are not kept: ${message}.`, { isFault: true, stays: true }));
  return keeping;
}

/** So that the page comes back to this case when it is loaded again. */
function rememberPlace() {
  const place = draft.id ? { draft: draft.id } : draft.saved === null ? {} : { case: draft.path };
  history.replaceState(null, "", `#${new URLSearchParams(place)}`);
}

async function openDraft(own) {
  await changes.done;
  draft = { saved: null, pins: [], ...own, kept: own.text, onDisk: own.saved ?? null };
  Object.assign(changes, { earlier: [], group: null });
  forgetAnswer();
  forgetForm();
  [$("start").hidden, $("bench").hidden, $("commands").hidden] = [true, false, false];
  showPanel("overview");
  $("form").scrollTop = $("overview").scrollTop = 0;
  await change(() => draft.text);
}

async function saveCase(asksName) {
  await changes.done;
  let path = draft.path;
  if (asksName || draft.saved === null) {
    const name = element("input", { value: path, id: "file-name", "aria-label": "The file's name", required: true });
    const note = element("p.note", {}, "From the workbench's folder.");
    if (!await confirmed("Save the case as", "Save", [name, note])) return;
    path = name.value.trim().replace(/(\.toml)?$/i, (ending) => ending || ".toml");
  }
  draft.isSaving = true;
  await saveAs(path).finally(() => { draft.isSaving = false; });
}

async function saveAs(path) {
  const { text } = draft;
  let reply = { other: path === draft.path ? draft.saved : null };
  for (;;) {
    reply = await ask("save", { path, from: draft.path, text, known: reply.other });
    if (reply.other === null) break;
    const why = reply.path === draft.path && draft.saved !== null
      ? "It has been changed outside this page since you opened it." : "A file with this name exists already.";
    if (!await confirmed(`Replace ${reply.path}?`, "Replace", [element("p", {}, why)], true)) return;
  }
  Object.assign(draft, { path: reply.path, saved: reply.text, onDisk: reply.text, example: undefined });
  notify(`Saved as ${draft.path}.${reply.text === text ? "" : " The files that it names are now named from there."}`);
  await change(() => (reply.text === text ? draft.text : reply.text));
}

async function exportFile(name) {
  const blob = await (await fetched(addressOf(name, { job: answer.job }))).blob();
  const stem = draft.path.split("/").at(-1).replace(/\.[^.]*$/, "");
  const link = element("a", { href: URL.createObjectURL(blob), download: `${stem}-${name}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
