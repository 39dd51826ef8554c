// The case that is being worked on: changing it, keeping it, and saving it.
const MOST_UNDONE = 200;

/** `saved` is the text that its file had, if it has one. `tree` is absent while the text is no TOML. */
let draft = null;
const changes = { waiting: [], isBusy: false, earlier: [], group: null };
const isSettled = () => !changes.isBusy;

/**
 * `make` gives the edits, or a whole new text. It is called when the changes before it have been made.
 * Changes of one group, such as a field's keystrokes, are undone together.
 */
function change(make, group = null) {
  if (group && changes.waiting.at(-1)?.group === group) changes.waiting.pop();
  changes.waiting.push({ make, group });
  if (changes.isBusy) return changes.done;
  changes.isBusy = true;
  showAnswer();
  return (changes.done = makeChanges());
}

async function makeChanges() {
  let wasRefused = false;
  while (changes.waiting.length) {
    const { make, group } = changes.waiting.shift();
    const made = make();
    const [text, edits] = typeof made === "string" ? [made, []] : [draft.text, made];
    try {
      const reply = await ask("edit", { path: draft.path, text, edits });
      if (reply.text !== draft.text && group !== "undo" && !(group && group === changes.group)) {
        changes.earlier = [...changes.earlier.slice(-MOST_UNDONE), draft.text];
      }
      changes.group = group;
      Object.assign(draft, { text: reply.text, tree: reply.tree });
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
  draft = { saved: null, pins: [], ...own, kept: own.text };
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
    const note = element("p.note", {}, "From the workbench's folder. The files that the case names are sought beside it.");
    if (!await confirmed("Save the case as", "Save", [name, note])) return;
    path = name.value.trim().replace(/(\.toml)?$/i, (ending) => ending || ".toml");
  }
  const { text } = draft;
  let reply = { other: path === draft.path ? draft.saved : null };
  for (;;) {
    reply = await ask("save", { path, text, known: reply.other });
    if (reply.other === null) break;
    const why = reply.path === draft.path && draft.saved !== null
      ? "It has been changed outside this page since you opened it." : "A file with this name exists already.";
    if (!await confirmed(`Replace ${reply.path}?`, "Replace", [element("p", {}, why)], true)) return;
  }
  Object.assign(draft, { path: reply.path, saved: text, example: undefined });
  notify(`Saved. In a terminal, viaduct run ${draft.path} gives the same result.`);
  await change(() => draft.text);
}

async function exportFile(name) {
  const blob = await (await fetched(addressOf(name, { job: answer.job }))).blob();
  const stem = draft.path.split("/").at(-1).replace(/\.[^.]*$/, "");
  const link = element("a", { href: URL.createObjectURL(blob), download: `${stem}-${name}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
