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

const filter = document.getElementById("filter");
const verdict = document.getElementById("verdict");
const entries = all("[data-find]");

function applyFilter() {
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const entry of entries) {
    const wanted = !verdict.value || entry.dataset.look === verdict.value;
    entry.hidden = !(wanted && words.every((word) => entry.dataset.find.toLowerCase().includes(word)));
  }
  const active = words.length > 0 || verdict.value !== "";
  for (const group of all(".group")) group.hidden = active && !group.querySelector("[data-find]:not([hidden])");
  document.body.classList.toggle("filtered", active);
  const shown = all(".claim:not([hidden])").length;
  document.getElementById("shown").textContent = active ? `${shown} of ${all(".claim").length} claims` : "";
  measure(document);
}

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  if (target.closest("[hidden], .filtered .unfiltered")) {
    filter.value = verdict.value = "";
    applyFilter();
  }
  for (let box = target.closest("details"); box; box = box.parentElement.closest("details")) box.open = true;
  measure(document);
  target.scrollIntoView();
}

document.querySelector("nav search").hidden = false;
filter.addEventListener("input", applyFilter);
verdict.addEventListener("change", applyFilter);
document.addEventListener("toggle", (event) => measure(event.target), true);
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (link) reveal(link.getAttribute("href"));
});
addEventListener("hashchange", () => reveal(location.hash));
document.fonts.load("1em Maths").finally(() => {
  loading = false;
  measure(document);
  reveal(location.hash);
});
