// A study's page: label its sentences, mark their words, and confirm everything. `cells.js` edits the cells.
import { saveChanged, updateCells } from "./cells.js";
import { hasUnsaved, inTurn, post } from "./saving.js";
import { toast } from "./site.js";

const tools = document.getElementById("tools");
const rows = () => [...document.querySelectorAll(".sentences > li")];
const current = () => document.querySelector(".sentences > .current");
const say = (text) => (document.getElementById("spoken").textContent = text);
let refusals = 0;
// The arrow keys select the words from `anchor` to `cursor`, which count from the start of the sentence.
let anchor = 0;
let cursor = -1;

function forgetSelectedWords() {
  anchor = 0;
  cursor = -1;
}

// `compose` makes the request's body, and is called when its turn comes.
function save(url, compose) {
  const refusalsBefore = refusals;
  inTurn(async () => {
    if (refusals > refusalsBefore) return; // it was made on a page that has proved to be out of date
    const { page, error } = await post(url, compose(), location.href);
    if (error) toast(error);
    if (error && page) refusals += 1;
    if (!page) return;
    updateCells(page);
    updateSentences(page);
    updateEverything(page);
  });
}

function updateSentences(page) {
  const row = current()?.id;
  const focused = document.activeElement;
  const selected = selection();
  document.getElementById("sentences").replaceWith(page.getElementById("sentences"));
  if (!row) return;
  choose(document.getElementById(row) ?? rows()[0], false);
  if (selected && current().id === row) select(selected.start, selected.end);
  if (document.activeElement !== document.body) return;
  (tools.contains(focused) ? focused : current()).focus({ preventScroll: true });
}

function updateEverything(page) {
  const form = document.getElementById("everything");
  const fresh = page.getElementById("everything");
  if (!form || !fresh) return;
  form.elements.stamp.value = fresh.elements.stamp.value;
  form.toggleAttribute("data-confirmed", "confirmed" in fresh.dataset);
}

function choose(row, reveal = true) {
  if (!row || row === current()) return;
  current()?.classList.remove("current");
  row.classList.add("current");
  row.append(tools);
  for (const button of tools.querySelectorAll("[data-label]")) {
    button.ariaPressed = String(hasLabel(row, button.dataset.label));
  }
  tools.querySelector("[data-do=reset]").disabled = !("corrected" in row.dataset);
  if (!reveal) return;
  forgetSelectedWords();
  getSelection().removeAllRanges();
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
}

const hasLabel = (row, label) => row.dataset.labels.split(" ").includes(label);
const words = () => current().querySelector(".words");

// What is selected of the current sentence, in UTF-16 units from its start.
function selection() {
  const range = getSelection().rangeCount && getSelection().getRangeAt(0);
  if (!range || !current() || !range.intersectsNode(words())) return null;
  const start = offset(range.startContainer, range.startOffset);
  const end = offset(range.endContainer, range.endOffset);
  return start < end ? { start, end } : null;
}

function offset(node, place) {
  const before = new Range();
  before.selectNodeContents(words());
  const side = before.comparePoint(node, place);
  if (side === 0) before.setEnd(node, place);
  return side < 0 ? 0 : before.toString().length;
}

function select(start, end) {
  const point = (place) => {
    const walker = document.createTreeWalker(words(), NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && place > walker.currentNode.length) place -= walker.currentNode.length;
    return [walker.currentNode, place];
  };
  getSelection().setBaseAndExtent(...point(start), ...point(end));
}

function wordSpans() {
  const segments = [...new Intl.Segmenter("en", { granularity: "word" }).segment(words().textContent)];
  return segments.filter(({ isWordLike }) => isWordLike).map(({ index, segment }) => [index, index + segment.length]);
}

function selectPhrase(phrase) {
  const start = offset(phrase, 0);
  const end = start + phrase.textContent.length;
  select(start, end);
  anchor = wordSpans().findIndex(([, to]) => to > start);
  cursor = wordSpans().findLastIndex(([from]) => from < end);
  say(`${phrase.classList[1]}: ${phrase.textContent}`);
}

function stepByWord(step, extend) {
  const spans = wordSpans();
  if (!spans.length) return;
  cursor = Math.min(Math.max(cursor + step, 0), spans.length - 1);
  if (!extend) anchor = cursor;
  select(spans[Math.min(anchor, cursor)][0], spans[Math.max(anchor, cursor)][1]);
  say(getSelection().toString());
}

function change(fields) {
  const id = current().id;
  const compose = () => {
    const row = document.getElementById(id);
    return new URLSearchParams({ stamp: row.dataset.stamp, ...fields(row) });
  };
  save(document.getElementById("sentences").dataset.url, compose);
}

function mark(label) {
  const selected = selection();
  if (!selected) return toast("Select some words of the sentence first.");
  // A drag that stops inside a word means the whole word.
  const wordAround = (place) => wordSpans().find(([from, to]) => from < place && place < to);
  const from = wordAround(selected.start)?.[0] ?? selected.start;
  const to = wordAround(selected.end)?.[1] ?? selected.end;
  // The server counts code points from the start of the abstract.
  const inAbstract = (place) => Number(current().dataset.start) + [...words().textContent.slice(0, place)].length;
  const start = inAbstract(from);
  const end = inAbstract(to);
  change(() => ({ do: "mark", label, start, end }));
  say(label ? `Marked as ${label}` : "Unmarked");
  getSelection().removeAllRanges();
}

const move = (step) => choose(rows()[rows().indexOf(current()) + step]);

function press({ label, mark: role, do: action, move: step, phrase }) {
  if (label) change((row) => ({ do: hasLabel(row, label) ? "unlabel" : "label", label }));
  if (role !== undefined) mark(role);
  if (action) change(() => ({ do: action }));
  if (step || action === "confirm") move(Number(step ?? 1));
  if (phrase !== undefined) {
    const phrases = [...words().querySelectorAll(".phrase")];
    const following = phrases.find((each) => offset(each, 0) >= (wordSpans()[cursor]?.[1] ?? 0)) ?? phrases[0];
    if (following) selectPhrase(following);
  }
}

addEventListener("cellsaved", ({ detail: page }) => {
  const stamps = (within) => [...within.querySelectorAll(".sentences > li")].map((row) => row.dataset.stamp).join();
  if (stamps(page) !== stamps(document)) updateSentences(page);
  updateEverything(page);
});

document.getElementById("everything")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  if (await saveChanged()) save(form.action, () => new FormData(form));
});

// Leaving by a link, such as Next study, waits until what was typed is saved.
addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-save-first]");
  if (!link || !hasUnsaved()) return;
  event.preventDefault();
  if (await saveChanged()) location.assign(link.href);
});

if (tools) {
  tools.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the selection
  tools.addEventListener("click", ({ target }) => target.closest("button") && press(target.closest("button").dataset));
  addEventListener("click", ({ target }) => {
    const row = target.closest(".sentences > li");
    if (!row || tools.contains(target)) return;
    const top = row.getBoundingClientRect().top;
    choose(row, false);
    forgetSelectedWords();
    scrollBy(0, row.getBoundingClientRect().top - top); // the tools moved, but the sentence stays under the pointer
    if (target.matches(".phrase") && !selection()) selectPhrase(target);
  });
  addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey || event.target.closest("form, dialog")) return;
    event.preventDefault();
    stepByWord(step, event.shiftKey);
  });
  const linked = () => rows().find((row) => `#${row.id}` === location.hash);
  addEventListener("hashchange", () => choose(linked()));
  choose(linked() ?? rows()[0], Boolean(linked()));
}
