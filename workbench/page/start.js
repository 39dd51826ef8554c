// The first screen, and what ties the page together.

/** With any work on it that has been kept. */
async function openCase(path) {
  const own = (await ask("start")).drafts.find((other) => other.path === path);
  await (own ? resumeDraft(own) : openDraft(await ask("open", { path })));
}

/** An example's first comment says what it is. */
function exampleCard({ name, text }) {
  const about = /^(#.*\n)+/.exec(text)[0].replace(/#\s*|\n/g, " ").trim().split(/(?<=\.) /)[0];
  return element("button", { onclick: () => openDraft({ path: `${name}.toml`, text, example: text }) },
                 element("b", {}, capitalised(name.replaceAll("_", " "))), element("small", {}, about));
}

function draftRow(own) {
  const discard = async () => {
    const note = element("p", {}, "Its unsaved changes and its pinned variants are lost. No saved file changes.");
    if (!await confirmed(`Discard the work on ${own.path}?`, "Discard", [note], true)) return;
    await ask("discard", own);
    await showStart();
  };
  const facts = [own.text !== own.saved && "not saved", own.pins.length && `${own.pins.length} pinned`,
                 new Date(1000 * own.time).toLocaleString()];
  return element("li", {}, button(own.path, () => resumeDraft(own), { className: "link" }),
                 element("small", {}, facts.filter(Boolean).join(" · ")), button("Discard", discard, { className: "link" }));
}

/** A draft that has only pins takes its file's present text. */
async function resumeDraft(own) {
  const file = own.text === own.saved ? await ask("open", { path: own.path }).catch(() => ({ saved: null })) : {};
  await openDraft({ ...own, ...file });
  if (own.text !== own.saved) notify(`These are your unsaved changes to ${own.path}.`);
}

async function showStart() {
  await changes.done;
  await keeping;
  const { folder, cases, drafts } = await ask("start");
  [$("start").hidden, $("bench").hidden, $("commands").hidden, $("unsaved").hidden] = [false, true, true, true];
  $("name").textContent = "workbench";
  $("folder").textContent = folder;
  history.replaceState(null, "", "#start");
  const fill = (id, children) => {
    $(id).hidden = !children.length;
    $(id).lastChild.replaceChildren(...children);
  };
  fill("drafts", drafts.map(draftRow));
  fill("examples", data.examples.map(exampleCard));
  fill("cases", cases.map((path) => element("li", {}, button(path, () => openCase(path), { className: "link" }))));
  $("start").querySelector("section:not([hidden]) button").focus({ preventScroll: true });
}

function showCase(options) {
  document.title = `${draft.path} · viaduct`;
  $("name").textContent = draft.path;
  $("unsaved").hidden = draft.text === draft.onDisk;
  $("undo").disabled = !changes.earlier.length;
  if ($("text").value !== draft.text.replaceAll("\r\n", "\n")) $("text").value = draft.text;
  showForm(options);
  showSliders();
  showAnswer();
}

function wireCommands() {
  const commands = {
    open: showStart, undo, pin: pinVariant, save: () => saveCase(false), "save-as": () => saveCase(true),
    "export-report": () => exportFile("report.html"), "export-workbook": () => exportFile("results.xlsx"),
    stop: () => ask("stop", { job: answer.job }), again: studyAgain };
  for (const [id, command] of Object.entries(commands)) $(id).onclick = async () => command();
  $("text").oninput = () => {
    const text = $("text").value.replaceAll("\n", draft.text.includes("\r\n") ? "\r\n" : "\n");
    change(() => text, "text");
  };
  document.querySelector(".skip").onclick = (event) => {
    event.preventDefault();
    $("answer").focus();
  };
  addEventListener("keydown", (event) => {
    const isInText = event.target === $("text") || $("dialog").open;
    const command = (event.ctrlKey || event.metaKey) && !event.shiftKey && { s: "save", z: !isInText && "undo" }[event.key];
    if (!command || $("bench").hidden) return;
    event.preventDefault();
    if (!$("dialog").open) $(command).click();
  });
  for (const panel of $("answer").querySelectorAll('[role="tabpanel"]')) panel.addEventListener("shown", () => draft && showViews());
}

async function begin() {
  Chart.register(ruleLabels);
  Chart.defaults.font.size = 12;
  addEventListener("unhandledrejection", ({ reason }) => notify(sentence(reason.message), { isFault: true }));
  addEventListener("beforeunload", (event) => {
    if (draft && (!isSettled() || draft.kept !== draft.text)) event.preventDefault();
  });
  for (const wire of [wireCrossing, wireTabs, wireCommands, wireUploads, wireOutside]) wire();

  const place = new URLSearchParams(location.hash.slice(1));
  const { opened, drafts } = await ask("start");
  const path = place.get("case") ?? (location.hash ? null : opened);
  const own = drafts.find((other) => other.id === place.get("draft"));
  if (own) await resumeDraft(own);
  else if (path) await openCase(path).catch((error) => showStart().then(() => Promise.reject(error)));
  else await showStart();
}

addEventListener("DOMContentLoaded", begin);
