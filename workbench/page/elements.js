// Making elements, and talking to the user. Text only ever enters the page as text.
const $ = (id) => document.getElementById(id);

/** The tag may have classes, as in "p.note". A name with a dash is an attribute, and any other a property. */
function element(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = document.createElement(name);
  if (classes.length) made.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-")) made.setAttribute(key, value);
    else made[key] = value;
  }
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

const button = (text, onclick, more = {}) => element("button", { type: "button", onclick, ...more }, text);
const swatch = (colour, dash = []) =>
  element("i.swatch", { style: `border-top: 3px ${dash.length ? "dotted" : "solid"} ${colour}` });
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const sentence = (text) => capitalised(text) + (text.endsWith("?") ? "" : ".");

/** As a case would have it: "18000", "7.25e10". */
const typedNumber = (value) =>
  (Math.abs(value) >= 1e6 ? value.toExponential().replace("+", "") : String(value));
const rounded = (value, digits = 3) => +value.toPrecision(digits);
/** As a person would read it: "18,000", "7.25e10". */
const figure = (value, digits = 3) => (Math.abs(value) >= 1e6 ? typedNumber(rounded(value, digits))
  : value.toLocaleString("en-GB", { maximumSignificantDigits: digits }));

/** Replaces an element's children, and gives the focus back to the one with the same id. */
function refill(parent, children) {
  const focused = parent.contains(document.activeElement) && document.activeElement;
  const caret = focused && [focused.selectionStart, focused.selectionEnd];
  parent.replaceChildren(...children);
  const heir = focused && $(focused.id);
  heir?.focus?.({ preventScroll: true });
  if (heir && caret[0] != null) heir.setSelectionRange?.(...caret);
}

let noticeTimer;
function notify(text, { isFault = false, stays = false } = {}) {
  Object.assign($("notice"), { textContent: text, className: isFault ? "fault" : "", hidden: false });
  clearTimeout(noticeTimer);
  if (!stays) noticeTimer = setTimeout(() => { $("notice").hidden = true; }, isFault ? 10_000 : 4000);
}

/** Whether the user agrees. With `isRisky`, Enter does not. */
function confirmed(question, action, contents = [], isRisky = false) {
  const dialog = $("dialog");
  const buttons = [element("button.primary", { value: "yes" }, action),
                   button("Cancel", () => dialog.close(), { autofocus: isRisky })];
  dialog.replaceChildren(element("form", { method: "dialog" }, element("h2", { id: "question" }, question),
                                 ...contents, element("div.buttons", {}, ...buttons)));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => { dialog.onclose = () => resolve(dialog.returnValue === "yes"); });
}

const tabOf = (panel) => document.querySelector(`[aria-controls="${panel}"]`);
const isShown = (panel) => !$(panel).hidden && !$("bench").hidden;

function showPanel(panel) {
  for (const tab of tabOf(panel).parentElement.children) {
    const isIt = tab === tabOf(panel);
    Object.assign(tab, { ariaSelected: isIt, tabIndex: isIt ? 0 : -1 });
    $(tab.getAttribute("aria-controls")).hidden = !isIt;
  }
  $(panel).dispatchEvent(new Event("shown"));
}

function wireTabs() {
  for (const list of document.querySelectorAll('[role="tablist"]')) {
    for (const tab of list.children) {
      const panel = tab.getAttribute("aria-controls");
      $(panel).setAttribute("aria-label", tab.textContent);
      tab.onclick = () => showPanel(panel);
    }
    list.onkeydown = ({ key, target }) => {
      const tabs = [...list.children].filter((tab) => !tab.hidden);
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      const next = step && tabs.at((tabs.indexOf(target) + step) % tabs.length);
      next?.focus();
      next?.click();
    };
    list.firstElementChild.click();
  }
}

/** A chart that fills its box. */
function liveChart(id, options) {
  return Chart.getChart(id) ?? new Chart($(id), { type: "scatter", data: { datasets: [] }, options: {
    responsive: true, maintainAspectRatio: false, parsing: false, devicePixelRatio: window.devicePixelRatio,
    font: { size: 12 }, ...options } });
}
