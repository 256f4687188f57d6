"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// The style sheet shrinks a formula to its box, at any width and in print, once it knows the formula's width in ems.
let loading = true;
function measure(root) {
  if (loading) return;
  const pieces = all(".math > span:not([style])", root).filter((piece) => !piece.closest("details:not([open])"));
  const ems = pieces.map((piece) => piece.scrollWidth / parseFloat(getComputedStyle(piece).fontSize));
  pieces.forEach((piece, k) => ems[k] && piece.style.setProperty("--ems", (ems[k] * 1.04).toFixed(1)));
}

// Proofs are stored compressed, until they are opened.
const unpacked = new Map();
async function inflate(box) {
  const bytes = Uint8Array.from(atob(box.dataset.packed), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  box.innerHTML = await new Response(stream).text();
}
async function unpack(boxes) {
  for (const box of boxes) if (!unpacked.has(box)) unpacked.set(box, inflate(box));
  await Promise.all(boxes.map((box) => unpacked.get(box)));
}
async function showOpened() {
  await unpack(all("[data-packed]").filter((box) => !box.closest("details:not([open])")));
  measure(document);
}

const filter = document.getElementById("filter");
const statusFilter = document.getElementById("status");
const simplified = (text) => text.toLowerCase().replace(/[\s-]+/g, " ").trim();
const entries = all("[data-find]").map((element) => {
  const { result, status, find } = element.dataset;
  return { element, status, result: simplified(result), text: simplified(`${result} ${status} ${find}`) };
});

// The strictest reading that finds anything, so that "Lemma 1" is neither Lemma B.1 nor every lemma with a 1 in it.
function matcher(query) {
  const readings = [
    (entry) => entry.result === query,
    (entry) => entry.text.includes(query),
    (entry) => query.split(" ").every((word) => entry.text.includes(word)),
  ];
  return readings.find((reading) => entries.some(reading)) ?? (() => false);
}

function applyFilter() {
  const query = simplified(filter.value);
  const matches = query ? matcher(query) : () => true;
  for (const entry of entries) {
    entry.element.hidden = !(matches(entry) && ["", entry.status].includes(statusFilter.value));
  }
  const active = query !== "" || statusFilter.value !== "";
  for (const group of all(".group")) group.hidden = active && !group.querySelector("[data-find]:not([hidden])");
  document.body.classList.toggle("filtered", active);
  const shown = `The filter leaves ${all(".claim:not([hidden])").length} of ${all(".claim").length} claims.`;
  document.getElementById("shown").textContent = active ? shown : "";
  measure(document);
}

function clearFilter() {
  filter.value = statusFilter.value = "";
  applyFilter();
}

// Each entry of the browser's history holds the whole view: the filter, what is open, and the place.
const folds = all("details");
let moving = true;
function remember() {
  const open = folds.map((fold) => fold.open);
  if (!moving) history.replaceState({ words: filter.value, status: statusFilter.value, open, place: scrollY }, "");
}

async function restore(view) {
  [filter.value, statusFilter.value] = [view.words, view.status];
  folds.forEach((fold, k) => (fold.open = view.open[k]));
  applyFilter();
  await showOpened();
  scrollTo(0, view.place);
}

async function reveal(id) {
  // A step's id extends that of its claim, and exists only once the proof is unpacked.
  const owner = document.getElementById(id) ? null : document.getElementById(id.replace(/-\d+$/, ""));
  if (owner) await unpack(all("[data-packed]", owner));
  const target = document.getElementById(id);
  if (!target) return;
  if (target.closest("[hidden], .filtered .unfiltered")) clearFilter();
  for (let box = target.closest("details"); box; box = box.parentElement.closest("details")) box.open = true;
  await showOpened();
  for (const earlier of all(".target")) earlier.classList.remove("target");
  target.classList.add("target");
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  // The bar would cover the target, and its height depends on the screen's width.
  document.documentElement.style.setProperty("--bar", `${document.querySelector("nav").offsetHeight}px`);
  target.scrollIntoView();
}

async function arrive() {
  moving = true;
  try {
    await (history.state ? restore(history.state) : reveal(location.hash.slice(1)));
  } finally {
    moving = false;
  }
  remember();
}

let pause;
function rememberSoon() {
  clearTimeout(pause);
  pause = setTimeout(remember, 200);
}

function onFilter() {
  applyFilter();
  scrollTo(0, 0);
  rememberSoon();
}

function onClick(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  remember();
  history.pushState(null, "", link.getAttribute("href"));
  arrive();
}

function printErratum() {
  clearFilter();
  document.body.classList.add("erratum-alone");
  print();
}

history.scrollRestoration = "manual";
for (const control of all("nav search, #print-erratum")) control.hidden = false;
filter.addEventListener("input", onFilter);
statusFilter.addEventListener("change", onFilter);
document.getElementById("print-erratum")?.addEventListener("click", printErratum);
document.addEventListener("toggle", () => showOpened().then(rememberSoon), true);
document.addEventListener("click", onClick);
addEventListener("afterprint", () => document.body.classList.remove("erratum-alone"));
addEventListener("scroll", rememberSoon);
addEventListener("popstate", arrive);
document.fonts.load("1em Maths").finally(() => {
  loading = false;
  measure(document);
  arrive();
});
