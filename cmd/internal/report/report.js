"use strict";
const root = document.documentElement;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const one = (selector, within = document) => within.querySelector(selector);
const board = one("#board"), field = one("#filter"), shown = one("#shown"), theme = one("#theme");
const census = shown.textContent, title = document.title;
const fold = (text) => text.normalize("NFKC").toLowerCase();
const entries = all(".cards > li").map((li) => ({
  li,
  kinds: li.dataset.kinds.split(" "),
  words: fold([li.dataset.words, ...all(".card > * > *, .title", li).map((part) => part.textContent)].join(" ")),
}));
let opened = null; // the item that was last on show
root.classList.add("js");

function filter() {
  const words = fold(field.value).split(/\s+/), only = one("[name=only]:checked").value;
  for (const e of entries) {
    e.li.hidden = !(words.every((word) => e.words.includes(word)) && (!only || e.kinds.includes(only)));
  }
  let total = 0;
  for (const lane of all(".lane")) {
    const n = all("li:not([hidden])", lane).length, stop = one(`.pipeline [href="#${lane.id}"]`);
    one("h2 b", lane).textContent = one("b", stop).textContent = n;
    stop.classList.toggle("empty", n === 0);
    stop.inert = lane.hidden = n === 0;
    total += n;
  }
  shown.textContent = total === entries.length ? census : `${total} of ${entries.length} items`;
  one("#unmatched").hidden = total > 0 || entries.length === 0;
}

const cards = () => all(".cards > li:not([hidden]) > .card");
const cardOf = (item) => all(".card").find((card) => card.getAttribute("href") === "#" + item.id);
const current = () => one(":target")?.closest(".item");

// The style shows whatever the address names. This opens it, and brings the keyboard's focus along.
function arrive() {
  const target = one(":target"), item = current();
  document.title = item ? `${one("h1", item).textContent} · ${title}` : title;
  if (item) {
    for (let d = target.closest("details"); d; d = d.parentElement.closest("details")) d.open = true;
    const focus = target === item ? one("h1", item) : one(":scope > summary", target) ?? target;
    if (focus === target) focus.tabIndex = -1;
    focus.focus({ preventScroll: true });
    target.scrollIntoView();
  } else if (opened) {
    cardOf(opened).focus();
  }
  opened = item;
}

function step(by) {
  const list = cards(), item = current();
  const next = list[list.indexOf(item ? cardOf(item) : document.activeElement) + by];
  if (item) next?.click();
  else (next ?? (by < 0 ? field : null))?.focus();
}

// The card that is nearest in the row above or below.
function climb(by) {
  const from = document.activeElement.getBoundingClientRect();
  const rows = cards().map((card) => ({ card, box: card.getBoundingClientRect() })).filter((c) => (c.box.top - from.top) * by > 1);
  const distance = (c) => Math.abs(c.box.top - from.top) * 1e4 + Math.abs(c.box.left - from.left);
  (rows.sort((a, b) => distance(a) - distance(b))[0]?.card ?? (by < 0 ? field : null))?.focus();
}

function toBoard() {
  opened = null;
  if (current()) location.hash = "board";
  field.focus();
  field.select();
}

function actionFor(target) {
  if (target === field) {
    return {
      ArrowDown: () => cards()[0]?.focus(),
      Enter: () => cards()[0]?.click(),
      Escape: () => { field.value = ""; filter(); },
    };
  }
  const anywhere = { "/": toBoard, j: () => step(1), k: () => step(-1), Escape: () => { if (current()) location.hash = "board"; } };
  if (!target.matches(".card")) return anywhere;
  return { ...anywhere, ArrowRight: anywhere.j, ArrowLeft: anywhere.k, ArrowDown: () => climb(1), ArrowUp: () => climb(-1) };
}

addEventListener("keydown", (event) => {
  const action = actionFor(document.activeElement)[event.key];
  if (action && !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing)) {
    event.preventDefault();
    action();
  }
});

const system = matchMedia("(prefers-color-scheme: dark)");
const dark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
const showTheme = () => theme.setAttribute("aria-pressed", dark());
theme.addEventListener("click", () => {
  root.dataset.theme = dark() ? "light" : "dark";
  showTheme();
});
system.addEventListener("change", showTheme);
board.addEventListener("input", filter);
addEventListener("hashchange", arrive);
if (entries.length === 1 && !location.hash) location.replace(cards()[0].href);
addEventListener("pageshow", () => { filter(); arrive(); });
showTheme();
