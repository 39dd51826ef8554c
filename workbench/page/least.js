// The least mass, stiffness or damping with which the bridge passes.
// More is not always safer, as mass can bring a resonance into the speeds. So the range is scanned first.
const SCAN = { steps: 8, reach: 4 };

let least = {};

/** Gives a value that has passed, or none. `failsAgain` is a higher one that has not. */
async function leastPassing(input, passesNow, own) {
  const tried = async (values) => {
    const found = await verdictsOf(values.map((value) => input.edits(value)), own, "least");
    return found?.map(({ verdict }, i) => ({ value: values[i], passes: verdict === "passes" }));
  };
  const reach = Math.max(SCAN.reach, input.id === "bridge.damping_percent" ? 10 / input.value : 0);
  const scan = await tried(Array.from({ length: SCAN.steps }, (_, i) =>
    input.nearest(input.value * (passesNow ? 1 / SCAN.reach : reach) ** ((i + 1) / SCAN.steps))));
  if (!scan) return null;
  const turn = scan.findIndex(({ passes }) => passes !== passesNow);
  if (turn < 0) return passesNow ? { value: scan.at(-1).value, isBound: true } : { upTo: scan.at(-1).value };
  let [low, high] = [scan[turn - 1]?.value ?? input.value, scan[turn].value].sort((a, b) => a - b);
  for (;;) {
    const between = [...new Set([1, 2].map((i) => input.nearest(low + (high - low) * i / 3)))].filter((value) => low < value && value < high);
    if (!between.length) break;
    const found = await tried(between);
    if (!found) return null;
    low = found.findLast(({ passes }) => !passes)?.value ?? low;
    high = found.find(({ value }) => value > low)?.value ?? high;
  }
  return { value: high, failsAgain: passesNow ? undefined : scan.slice(turn).find(({ passes }) => !passes)?.value };
}

function leastRow(input, found) {
  const row = element("li", {}, element("small", {}, `${input.label}, now ${input.text(input.value)}`));
  if (!found) row.append(element("b", {}, "…"));
  else if (found.upTo) row.append(element("span", {}, `None up to ${input.text(found.upTo)}`));
  else {
    const edits = input.edits(found.value);
    row.append(element("b", {}, input.text(found.value)),
               button("Use", () => change(() => edits, null, [input]), { id: `use-${input.id}`, ariaLabel: `Use that ${input.label}` }));
    if (found.isBound) row.append(element("small", {}, "Less was not tried."));
    if (found.failsAgain) row.append(element("small", {}, `At ${input.text(found.failsAgain)} it does not pass.`));
  }
  return row;
}

async function findLeast() {
  const own = { asked: caseAsked(), isRunning: true, base: { path: draft.path, text: draft.text } };
  least = own;
  const inputs = mainInputs().filter(({ id }) => id !== "bridge.spans_m");
  const passesNow = answer.result.verdict === "passes";
  $("least").replaceChildren(...inputs.map((input) => leastRow(input)));
  showLeast();
  try {
    for (const [i, input] of inputs.entries()) {
      const found = await leastPassing(input, passesNow, own);
      if (!found || own !== least) break;
      $("least").children[i].replaceWith(leastRow(input, found));
    }
  } finally {
    own.isRunning = false;
    showLeast();
  }
}

function showLeast() {
  const isOfThisCase = isSettled() && least.asked === caseAsked();
  if (!isOfThisCase) least.isRunning = false;
  $("least").classList.toggle("stale", !isOfThisCase);
  $("least").inert = !isOfThisCase;
  Object.assign($("find-least"), { textContent: least.isRunning ? "Stop" : "Find", disabled: !isCurrent(),
                                   onclick: () => (least.isRunning ? (least.isRunning = false) : findLeast()) });
}
