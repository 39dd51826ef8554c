// The sortable table of a line's bridges, which the map follows. It starts the report.

const ROWS_PER_PAGE = 50;
const fixed = (digits) => (value) => value?.toFixed(digits) ?? "";
const lifeText = (years) => (years === null ? "" : years > 1000 ? "> 1,000" : years < 0 ? "ended" : String(years));

/** Each has its heading, its key, its text and its style. One that no bridge fills is left out. */
const COLUMNS = [
  ["Bridge", "name", (_, bridge) => linkTo(bridge), "name"],
  ["Route", "route", String, "name"],
  ["km", "km", (km) => String(km ?? ""), "number"],
  ["Verdict", "verdict", String, ({ verdict }) => VERDICT_STYLES[verdict]],
  ["Spans, m", "spans", String, "number spans"],
  ["n₀, Hz", "hz", fixed(1), "number"],
  ["Peak, m/s²", "peak", fixed(2), "number"],
  ["Utilisation", "utilisation", fixed(2), ({ utilisation }) => `number ${utilisation > 1 ? "failed" : "met"}`],
  ["Check", "check", (check) => check.replaceAll("_", " "), "where"],
  ["Permitted, km/h", "permitted", (speed, { lineSpeed }) => (speed === null ? "" : `${speedText(speed)} of ${lineSpeed}`), "number"],
  ["Life, years", "life", lifeText, "number"],
  ["Category", "category", String, ""],
  ["New train over fleet", "ratio", (ratio, { quantity }) => (ratio === null ? "" : `${ratio.toFixed(2)} ${quantity}`), "where"],
  ["Survey", "survey", (what, { best, permitted }) => what + (best > permitted ? `: up to ${best} km/h` : ""), "where"],
].filter(([, key]) => bridges.some((bridge) => bridge[key] !== null && bridge[key] !== ""));

const FILTERS = {
  "all bridges": () => true,
  "those that fail": ({ verdict }) => verdict === "fails",
  "those that are incomplete": ({ verdict }) => verdict === "incomplete",
  "those that pass": ({ verdict }) => verdict === "passes",
  "those that need a survey": ({ survey }) => survey,
  "those where a new train is worse": ({ ratio }) => ratio > 1,
};

function showBridges() {
  const view = { key: "utilisation", sign: -1, first: 0, shown: [] };
  const collator = new Intl.Collator("en-GB", { numeric: true });
  const body = element("div", { className: "wide" });
  const count = element("span", { className: "count" });
  const turn = (pages) => () => {
    view.first += pages * ROWS_PER_PAGE;
    drawPage();
  };
  const [previous, next] = [["Previous", -1], ["Next", 1]].map(([text, pages]) => element("button", { onclick: turn(pages) }, text));
  const search = element("input", { type: "search", placeholder: "Find a bridge or a route", oninput: refresh });
  search.setAttribute("aria-label", search.placeholder);
  const filter = choice("Show", Object.keys(FILTERS).filter((name) => bridges.some(FILTERS[name])), refresh);

  function heading([text, key, , style]) {
    const sort = () => {
      Object.assign(view, { key, sign: view.key === key ? -view.sign : 1 });
      refresh();
      body.querySelector("[aria-sort] button").focus();
    };
    const made = element("th", { className: ["spans", "utilisation"].includes(key) || style === "number" ? "number" : "" },
                         element("button", { className: "link", onclick: sort }, text));
    if (key === view.key) made.setAttribute("aria-sort", view.sign > 0 ? "ascending" : "descending");
    return made;
  }

  function drawPage() {
    const page = view.shown.slice(view.first, view.first + ROWS_PER_PAGE);
    body.replaceChildren(table("ranking", COLUMNS.map(heading), page.map((bridge) =>
      COLUMNS.map(([, key, text, style]) => cell(text(bridge[key], bridge), style instanceof Function ? style(bridge) : style)))));
    for (const own of body.querySelectorAll("td")) own.title = own.textContent;
    count.textContent = page.length ? `${view.first + 1} to ${view.first + page.length} of ${view.shown.length.toLocaleString("en-GB")}` : "none";
    previous.disabled = view.first === 0;
    next.disabled = view.first + ROWS_PER_PAGE >= view.shown.length;
  }

  // A value that is not known comes first in either order, since it needs attention.
  function refresh() {
    const { key, sign } = view;
    const words = search.value.toLowerCase();
    const order = (a, b) => (a === null || b === null ? (b === null) - (a === null)
                                                      : sign * (typeof a === "string" ? collator.compare(a, b) : a - b));
    view.shown = bridges.filter((bridge) => FILTERS[filter.value](bridge) && `${bridge.name}\n${bridge.route}`.toLowerCase().includes(words))
      .sort((a, b) => order(a[key], b[key]));
    view.first = 0;
    drawPage();
    drawMap(view.shown);
  }

  document.getElementById("ranking").append(element("div", { className: "controls" }, search, filter, count, previous, next), body);
  refresh();
  openBridge(view.shown.find(({ check }) => check !== "input") ?? view.shown[0], false);
}

if (data.routes.length) showRoutes();
showBridges();
