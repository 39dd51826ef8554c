// Noticing what other programs do to the case's file, and to the files that it names.
const LOOK_EVERY_MS = 1000;

function takeFile(text) {
  const hadChanges = draft.text !== draft.saved;
  draft.onDisk = text;
  if (hadChanges || text === null) {
    notify(`${draft.path} has been ${text === null ? "removed" : "changed"} outside. This page keeps your own version.`, { isFault: true });
    showCase();
    return;
  }
  draft.saved = text;
  notify(`${draft.path} has been changed outside, and is now shown as it is.`);
  change(() => text);
}

async function lookOutside() {
  if (document.hidden || !isShown("answer") || !isSettled() || draft.isSaving) return;
  const [own, { job }, { saved }] = [draft, answer, draft];
  const { text, isCurrent: holds } = await ask("look", { path: draft.path, job });
  if (own !== draft || !isSettled() || draft.isSaving || saved !== draft.saved) return;
  if (saved !== null && text !== draft.onDisk) takeFile(text);
  else if (!holds && job === answer.job && answer.state !== "stopped" && isAsked()) studyAgain();
}

function wireOutside() {
  const look = () => lookOutside().catch(({ message }) => notify(sentence(message), { isFault: true }));
  setInterval(look, LOOK_EVERY_MS);
  addEventListener("focus", () => (answer.state === "failed" && isShown("answer") ? studyAgain() : look()));
}
