// The study of the case as it stands, and its verdict. An answer to any earlier case is shown grey.
const HEADINGS = { passes: "The bridge passes", fails: "The bridge fails", incomplete: "The check is incomplete" };
const LINE_HEADINGS = { passes: "Every bridge in this table passes", fails: "Not every bridge passes", incomplete: "The check is incomplete" };
const CAUTIONS = ["not checked", "waived", "warning", "narrowed"];
const PATIENCE_SECONDS = 0.4;

/** `state` and `error` are of the case `asked`. `deck` and `result` are the last that came, each with its case. */
let answer = {};
let isFollowing = false;
const caseAsked = () => `${draft.path}\n${draft.text}`;
const isAsked = () => isSettled() && answer.asked === caseAsked();
/** The verdict may come before the study's end, which the report needs. */
const isCurrent = () => isAsked() && answer.state !== "failed" && answer.resultJob === answer.job;
const isWhole = () => isCurrent() && answer.state === "done";
const isAnswered = () => isCurrent() || isAsked() && answer.state !== "running";

function forgetAnswer() {
  answer = {};
  sliders.clear();
  forgetCrossing();
  forgetMap();
}

/** For a case whose files have changed, or that was stopped. */
function studyAgain() {
  outdateMap();
  answer.asked = null;
  showAnswer();
  followCase();
}

async function followCase() {
  if (isFollowing) return;
  isFollowing = true;
  try {
    while (answer.asked !== caseAsked() || answer.state === "running") await followStudy();
  } catch ({ message }) {
    Object.assign(answer, { asked: caseAsked(), state: "failed", error: message });
    showAnswer();
  }
  isFollowing = false;
}

async function followStudy() {
  const [own, asked] = [answer, caseAsked()];
  for await (const { findings, ...news } of follow("study", "study", { path: draft.path, text: draft.text })) {
    if (own !== answer) return;
    Object.assign(answer, { error: null }, news, { asked, hasModel: findings.model });
    if (findings.deck && answer.deckJob !== news.job) {
      Object.assign(answer, { deck: findings.deck, deckJob: news.job });
      drawDeckViews(answer.deck);
      if (isSettled()) showSliders();
      showDefaults();
    }
    const result = findings.whole ?? findings.result;
    if (result && (answer.resultJob !== news.job || findings.whole)) {
      Object.assign(answer, { result, resultJob: news.job });
      drawResult(result);
    }
    showAnswer();
    if (asked !== caseAsked()) return;
  }
}

/** A verdict is never shown without word of what it leaves out. */
function cautionOf({ remarks }) {
  const [first, ...more] = CAUTIONS.flatMap((caution) => remarks.filter(([label]) => label === caution));
  if (!first) return "";
  return ` ${capitalised(first[0])}${more.length ? ` (1 of ${more.length + 1} remarks)` : ""}: ${first[1]}.`;
}

function verdictWords() {
  const { result, state } = answer;
  if (!isAnswered()) {
    const isLong = answer.asked === caseAsked() && answer.seconds > PATIENCE_SECONDS;
    return ["", "Computing…", isLong ? `${Math.floor(100 * answer.share)} % after ${answer.seconds.toFixed(0)} s` : "\u00a0"];
  }
  if (state === "stopped" && !isCurrent()) return ["", "Stopped", "This case has no verdict yet."];
  if (state === "failed") {
    const { line, words } = partsOfFault(answer.error);
    return ["faulty", "No verdict", line ? `Line ${line}: ${words}` : words];
  }
  if (result.kind === "bridge") return [result.verdict, HEADINGS[result.verdict], sentence(result.reason) + cautionOf(result)];
  if (!result.verdict) return ["plain", "The records have been read", result.text.split("\n")[0]];
  const remarks = labelledLines(result.text);
  return [result.verdict, LINE_HEADINGS[result.verdict], sentence(remarks[0][1]) + cautionOf({ remarks })];
}

const permittedText = ({ speed, speedIsUnknown }) => (speed ? `${speed} km/h` : speedIsUnknown ? "not known" : "none");

function tilesOf(result) {
  if (result?.kind !== "bridge") return [];
  const [probability, , high] = result.probability ?? [];
  return [[result.verdict === "incomplete" ? "Speed, by the checks made" : "Permitted line speed", permittedText(result)],
          ["Peak acceleration", `${result.acceleration.toPrecision(3)} m/s²`],
          result.probability ? ["Probability of failure", probability ? figure(probability, 2) : `under ${figure(high, 2)}`]
                             : ["First frequency", `${result.frequency.toPrecision(3)} Hz`]];
}

function showAnswer() {
  const [style, heading, words] = verdictWords();
  const isLong = answer.state === "running" && answer.seconds > PATIENCE_SECONDS;
  $("answer").dataset.state = isCurrent() ? "current" : isAnswered() ? answer.state : "computing";
  $("verdict").className = style;
  [$("words").firstChild.textContent, $("words").lastChild.textContent] = [heading, words];
  $("words").ariaBusy = !isAnswered();
  $("tiles").hidden = isAnswered() && !isCurrent();
  $("tiles").replaceChildren(...tilesOf(answer.result).map(([label, value]) =>
    element("div", {}, element("small", {}, label), element("b", {}, value))));
  Object.assign($("progress"), { hidden: !isLong || isCurrent(), value: answer.share ?? 0 });
  $("effects-note").hidden = !isCurrent() || isWhole();
  $("stop").hidden = !isLong || isCurrent();
  $("again").hidden = !isAnswered() || answer.state !== "stopped";
  const isDeckCurrent = isAsked() && answer.deckJob === answer.job;
  for (const id of ["deck-card", "deck"]) $(id).classList.toggle("stale", !isDeckCurrent && (isLong || isAnswered()));
  $("words").title = words;
  if (isAnswered() || isDeckCurrent) showFault(answer.error);
  else $("show-fault").hidden = true;
  showViews();
}

/** Which views this kind of case has, and whether each is up to date. */
function showViews() {
  const isBridge = (answer.result?.kind ?? kindOfCase()) === "bridge";
  $("of-bridge").hidden = !isBridge || !answer.deck;
  $("of-others").hidden = isBridge || !answer.result;
  $("nothing-yet").hidden = !!(answer.deck || answer.result) || !isAnswered();
  for (const card of $("of-bridge").querySelectorAll(".result")) card.hidden = !answer.result;
  const offered = { drawings: isBridge, crossing: isBridge, map: draft.tree ? canVary() : isBridge, variants: isBridge,
                    model: isAnswered() ? answer.hasModel : !tabOf("model").hidden && !!answer.asked };
  for (const [panel, isOffered] of Object.entries(offered)) {
    tabOf(panel).hidden = !isOffered;
    if (!isOffered && isShown(panel)) showPanel("overview");
  }
  $("pin").hidden = !isBridge;
  $("pin").disabled = !isCurrent();
  $("export-report").disabled = !isWhole();
  $("export-workbook").disabled = !isWhole() || answer.result.kind === "records";
  showFrame("report", isWhole());
  showFrame("model", isAnswered() && answer.hasModel);
  showCrossing();
  showMap();
  showVariants();
}

/** A page of the program's own, which can reach nothing of this one. */
function showFrame(panel, isReady) {
  const job = isReady && isShown(panel) ? answer.job : "";
  if ($(panel).dataset.job === job) return;
  $(panel).dataset.job = job;
  $(panel).replaceChildren(job
    ? element("iframe", { title: tabOf(panel).textContent, sandbox: "allow-scripts", src: addressOf(`${panel}.html`, { job }) })
    : element("p.note", {}, "It is shown when the study has ended."));
}
