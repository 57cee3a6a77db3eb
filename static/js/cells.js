// Edit a study's cells. A cell is saved when its field is left, and what was typed stays on the page until it is saved.
import { changedForms, inTurn, post } from "./saving.js";
import { element } from "./site.js";

const isChanged = (form) => "changed" in form.dataset;
const textFields = (form) => [...form.querySelectorAll("[name=entry]")];

// What the form's visible fields hold, for telling whether two forms differ.
function contents(form) {
  if (form.elements.value) return form.elements.value.value;
  const filled = textFields(form).filter((field) => field.value.trim());
  const isPrimary = (field) => Boolean(field.closest("li").querySelector("[name=primary]:checked"));
  return JSON.stringify(filled.map((field) => [field.value.trim(), isPrimary(field)]));
}

function showError(form, text) {
  const error = form.querySelector(".errorlist");
  error.textContent = text;
  error.hidden = !text;
}

// Take from a newer copy of the form, without moving the cursor or touching what has not been saved.
function update(form, fresh) {
  if (isChanged(form) || !fresh) return;
  form.dataset.status = fresh.dataset.status;
  form.toggleAttribute("data-corrected", "corrected" in fresh.dataset);
  for (const part of [".seen", ".status", ".rival"]) form.querySelector(part).replaceWith(fresh.querySelector(part));
  if (contents(form) === contents(fresh)) return;
  if (form.elements.value) {
    form.elements.value.value = fresh.elements.value.value;
    return;
  }
  const focused = textFields(form).indexOf(document.activeElement);
  form.querySelector(".entries").replaceWith(fresh.querySelector(".entries"));
  if (focused >= 0) (textFields(form)[focused] ?? textFields(form).at(-1)).focus();
}

export function updateCells(page) {
  for (const form of document.querySelectorAll("form.cell")) update(form, page.getElementById(form.id));
}

// While the reviewer types on, the next save must count as a change to what this one sent.
function markAsSeen(form, texts) {
  const field = (value) => element("input", { type: "hidden", name: "seen", value });
  form.querySelector(".seen").replaceChildren(...texts.map((text) => field(text.trim().replace(/\s+/g, " "))));
}

async function send(form, action) {
  if (!action && !isChanged(form)) return;
  form.querySelectorAll("[name=primary]").forEach((box, place) => (box.value = place));
  const body = new FormData(form);
  body.set("do", action ?? "save");
  const sent = contents(form);
  const { page, error } = await post(form.action, body, form.dataset.page);
  showError(form, error ?? "");
  if (!page) return;

  if (!error && contents(form) === sent) delete form.dataset.changed;
  const fresh = page.getElementById(form.id);
  if (!fresh) {
    showError(form, error ?? "This study has been extracted meanwhile, and the table now shows that. Reload the page.");
    return;
  }
  if (form.elements.stamp) form.elements.stamp.value = fresh.elements.stamp.value;
  else if (!error && isChanged(form)) markAsSeen(form, body.getAll("entry"));
  updateCells(page);
  dispatchEvent(new CustomEvent("cellsaved", { detail: page }));
}

const save = (form, action) => inTurn(() => send(form, action));

// Gives whether everything is saved. If not, the cursor goes to the cell that says why.
export async function saveChanged() {
  await inTurn(() => {});
  // After a clash with a colleague, only the reviewer's own Save may replace the colleague's value.
  const untried = changedForms().filter((form) => form.querySelector(".errorlist").hidden);
  await Promise.all(untried.map((form) => save(form)));
  const [unsaved] = changedForms();
  unsaved?.querySelector("[name=value], [name=entry]").focus();
  return !unsaved;
}

function addEmptyEntry(form) {
  const last = form.querySelector(".entries > li:last-child");
  const added = last.cloneNode(true);
  added.querySelector("[name=entry]").value = "";
  added.querySelector("[name=entry]").removeAttribute("data-key");
  for (const box of added.querySelectorAll("[name=primary]")) box.checked = false;
  last.after(added);
}

function rearrange(row, how) {
  const form = row.closest("form");
  const next = row.nextElementSibling;
  if (!next) return; // the empty field stays last
  if (how === "up") row.previousElementSibling?.before(row);
  if (how === "down" && next.nextElementSibling) next.after(row);
  if (how === "delete") row.remove();
  (row.isConnected ? row : next).querySelector("[name=entry]").focus();
  form.dataset.changed = "";
  save(form);
}

addEventListener("input", ({ target }) => {
  const form = target.closest("form.cell");
  if (!form) return;
  form.dataset.changed = "";
  showError(form, "");
  if (target === textFields(form).at(-1) && target.value) addEmptyEntry(form);
});

addEventListener("change", ({ target }) => {
  const form = target.closest("form.cell");
  if (form?.querySelector(".errorlist").hidden) save(form);
});

addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("form.cell")) return;
  event.preventDefault();
  const action = event.submitter?.value;
  // The field's change event may be saving it already. If that meets a clash, a second save would hide the warning.
  const hadError = !form.querySelector(".errorlist").hidden;
  if (action === "reset" || hadError || !isChanged(form)) save(form, action ?? "save");
  else inTurn(() => form.querySelector(".errorlist").hidden && send(form));
});

addEventListener("click", ({ target }) => {
  const button = target.closest("form.cell [data-entry]");
  if (button) rearrange(button.closest("li"), button.dataset.entry);
});

addEventListener("keydown", (event) => {
  if (!event.target.matches("form.cell [name=entry]") || event.isComposing) return;
  const row = event.target.closest("li");
  const direction = { ArrowUp: "up", ArrowDown: "down" }[event.key];
  if (event.key === "Enter") {
    event.preventDefault(); // an entry is one line, though its field wraps
    event.target.form.requestSubmit();
    row.nextElementSibling?.querySelector("[name=entry]").focus();
  } else if (direction && event.altKey) {
    event.preventDefault();
    rearrange(row, direction);
  }
});
