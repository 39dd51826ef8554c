// Putting the program's message beside the field that it is about.

/** A message reads "file:line: cause; remedy". The line is absent if the fault is in another file. */
function partsOfFault(message) {
  const rest = message.startsWith(`${draft.path}:`) && /^(\d+): (.*)$/s.exec(message.slice(draft.path.length + 1));
  return rest ? { line: +rest[1], words: rest[2] } : { words: message };
}

/** The field on that line, or else the one that the message names first. */
function faultyField({ line, words }) {
  const placeOf = (name) => words.toLowerCase().search(new RegExp(`(?<!\\w)${name.toLowerCase().replace(/\W/g, "\\$&")}(?!\\.?\\w)`));
  const score = ({ path, control }) => {
    const node = nodeAt(path);
    const owner = path.findLast((key) => !DISTRIBUTION.some(({ name }) => name === key)) ?? path.at(-1);
    const isOnLine = line && [node, ...node?.items ?? []].some((own) => own?.line === line);
    const isInTable = line && nodeAt(path.slice(0, -1))?.line === line;
    const namesFile = !line && control.value.split(/[,"]/).some((name) => /\.\w/.test(name) && words.includes(`${name.trim()}:`));
    const named = [...new Set([owner, path.at(-1)])].map(placeOf).filter((place) => place >= 0);
    const namesTable = [`${path[0]}.`, `[${path[0]}]`].some((name) => words.includes(name)) || words.startsWith(`${owner} `);
    const isOwn = isOnLine || isInTable && path.length > 2 || named.length && (isInTable || namesTable);
    if (!isOwn && !namesFile) return 0;
    return (isOnLine || namesFile ? 4 : isInTable ? 2 : 1) + named.length + (named.length && 1 / (2 + named[0]));
  };
  const scores = form.fields.map(score);
  return largest(scores) > 0 ? form.fields[scores.indexOf(largest(scores))] : undefined;
}

function showFault(message) {
  $("field-fault")?.remove();
  for (const { control } of form.fields) control.removeAttribute("aria-invalid");
  const fault = message && partsOfFault(message);
  const field = fault && faultyField(fault);
  $("show-fault").hidden = !field && !fault?.line;
  $("show-fault").onclick = () => (field && !isShown("source") ? focusField(field) : selectLine(fault.line ?? nodeAt(field.path).line));
  if (!field) return;
  const { control } = field;
  const words = /\d,\d/.test(control.value) && !/[[{]/.test(control.value)
    ? "write a decimal point, and no thousands separator; in a list, put a space after each comma"
    : fault.words;
  $("words").lastChild.textContent = words === fault.words ? $("words").title : `${wordsOf(field.key.name).label}: ${words}`;
  control.setAttribute("aria-invalid", true);
  control.setAttribute("aria-errormessage", "field-fault");
  control.closest(".field").append(element("p.fault", { id: "field-fault" }, words));
  control.closest("details").open = true;
}

function focusField({ control }) {
  control.closest("details").open = true;
  control.focus();
  control.scrollIntoView({ block: "center" });
}

function selectLine(line) {
  showPanel("source");
  const lines = $("text").value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, own) => sum + own.length + 1, 0);
  $("text").focus();
  $("text").setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  $("text").scrollTop = $("text").scrollHeight * (line - 4) / lines.length;
}
