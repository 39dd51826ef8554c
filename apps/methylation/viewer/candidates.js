// The ranked table of candidates, which leads the viewer; and the start of the page.

const ROWS_IN_A_PAGE = 12;
const list = {
  page: 0, followed: null,
  onlyPassing: element("input", { type: "checkbox", id: "only", onchange: () => turnTo(0) }),
  place: element("span", { className: "count" }),
  rows: element("tbody"),
  earlier: button("‹", "Earlier rows", () => turnTo(list.page - 1)),
  later: button("›", "Later rows", () => turnTo(list.page + 1)),
};

const hasGenes = data.genes.some((own) => own.length);
const chanceText = (value) => (value < 0.001 ? value.toExponential(1) : value.toPrecision(2));
const COLUMNS = [
  ["Rank", "number", (own) => commas(own.rank)],
  ["Region", "", (own) => element("button", { className: "link", onclick: () => {
    showCandidate(own);
    document.getElementById("viewer").scrollIntoView();
    ui.tracks.focus({ preventScroll: true });
  } }, placeText(own))],
  ["Sites", "number", (own) => commas(own.sites)],
  ["Cases", "number", (own) => own.cases.toFixed(2)],
  ["Controls", "number", (own) => own.controls.toFixed(2)],
  ["Difference", "number", (own) => element("span", { className: own.difference > 0 ? "case" : "control" }, signed(own.difference))],
  ...(data.hasTest ? [["p", "number", (own) => chanceText(own.p)], ["q", "number", (own) => chanceText(own.q)]] : []),
  ...(hasGenes ? [["Nearest gene", "name", (own) => own.gene + (own.distance ? `, ${basesText(own.distance)} away` : "")]] : []),
  ["Passes", "", (own) => {
    if (passes(own)) return element("b", { className: "met" }, "yes");
    return !own.isLarge ? "few sites" : data.hasTest && own.q > view.fdr ? "q too high" : "small difference";
  }],
];

function listedCandidates() {
  const all = view.comparison.candidates;
  return list.onlyPassing.checked ? all.filter(passes) : all;
}

function turnTo(page) {
  list.page = page;
  listCandidates();
}

/** It turns to the page of a candidate that the viewer has just gone to. */
function listCandidates() {
  const all = listedCandidates(), { total, candidates } = view.comparison;
  const pages = Math.max(Math.ceil(all.length / ROWS_IN_A_PAGE), 1);
  if (list.followed !== view.chosen) list.page = Math.floor(Math.max(all.indexOf(view.chosen), 0) / ROWS_IN_A_PAGE);
  Object.assign(list, { followed: view.chosen, page: Math.min(list.page, pages - 1) });
  const first = list.page * ROWS_IN_A_PAGE, shown = all.slice(first, first + ROWS_IN_A_PAGE);
  list.rows.replaceChildren(...shown.map((own) => element("tr", { className: own === view.chosen ? "chosen" : "" },
    ...COLUMNS.map(([, className, cellOf]) => element("td", { className }, cellOf(own))))));
  list.place.textContent = (all.length ? `${commas(first + 1)} to ${commas(first + shown.length)} of ${commas(all.length)}` : "None") +
                           (total > candidates.length ? `; candidates.csv has all ${commas(total)}` : "");
  list.earlier.disabled = list.page === 0;
  list.later.disabled = list.page === pages - 1;
}

function buildCandidates() {
  const head = element("tr", {}, ...COLUMNS.map(([name, className]) => element("th", { className }, name)));
  document.getElementById("candidates").append(
    element("div", { className: "controls" }, element("label", {}, list.onlyPassing, "Only those that pass"),
            element("span", { className: "views" }, list.place, list.earlier, list.later)),
    element("table", {}, element("thead", {}, head), list.rows),
    element("p", { className: "note" }, "Places count from 1, as in a genome browser. The viewer's limits decide what passes here, " +
                                        "and change no file. The q-values are those of the case's own threshold."));
}

buildViewer();
buildCandidates();
if (view.comparison.candidates.length) {
  showCandidate(view.comparison.candidates.find(passes) ?? view.comparison.candidates[0]);
} else {
  showChromosome(Math.max(chromosomes.findIndex(({ length }) => length > 0), 0));
  listCandidates();
}
drawNow();
