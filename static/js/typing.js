// What a reviewer types on the reading page: a new note or tag in the boxes beside the card, which is a "draft" until
// it is entered, and a pasted abstract or an edited note in the card itself.
import * as outbox from "./outbox.js";
import { csrfToken, element, toast } from "./site.js";

const cardArea = document.getElementById("card");
const draftForms = [...document.querySelectorAll("[data-add]")];
let page; // see `attachReadingPage`

// The page gives its `url`, and these functions:
//   cardForDrafts()        the card of the citation that a draft is about, if there is one
//   save(entry)            puts an entry in the outbox
//   fetchAgain(citations)  has their cards built again
//   show()                 shows any card that was waiting for a draft to be finished
export function attachReadingPage(readingPage) {
  page = readingPage;
}

export function hasDraft() {
  return draftForms.some((form) => form.elements.text.value);
}

export function hasEdits(card) {
  return editedBoxes(card).length > 0;
}

export function saveDrafts(save = page.save) {
  for (const form of draftForms) saveDraft(form, save);
}

export function saveEdits() {
  for (const box of editedBoxes(cardArea)) {
    if (box.value.trim()) box.form.requestSubmit();
  }
}

// With no card on show, as when the citations run out offline, a note or tag is about the citation just decided.
export function labelDraftForms({ hasCard, hasVoted }) {
  for (const form of draftForms) {
    const box = form.elements.text;
    box.readOnly = !hasCard && !hasVoted;
    box.placeholder = !hasCard && hasVoted ? `${box.ariaLabel} to your last citation` : box.ariaLabel;
  }
}

function editedBoxes(card) {
  return [...card.querySelectorAll("textarea")].filter((box) => box.value !== box.defaultValue);
}

function citationAround(part) {
  return Number(part.closest("[data-citation]").dataset.citation);
}

function saveDraft(form, save) {
  if (!form.elements.text.value) return;
  const kind = form.dataset.add;
  const text = outbox.storable(form.elements.text.value);
  const card = page.cardForDrafts();
  form.reset();
  if (!text || !card) return;
  save({ kind, citation: citationAround(card), text });
  const item = kind === "note" ? element("li", { className: "note typed", textContent: text }) : tagItem(text);
  card.querySelector(`[data-list=${kind}]`).append(item);
  item.scrollIntoView({ block: "nearest" });
}

function tagItem(name) {
  const remove = element("button", { textContent: "×", ariaLabel: `Remove the tag ${name}` });
  remove.dataset.untag = name;
  return element("li", { className: "badge accent" }, name, remove);
}

async function savePastedAbstract(form) {
  const headers = { Accept: "text/plain", "X-CSRFToken": csrfToken() };
  const request = { method: "POST", redirect: "manual", headers, body: new FormData(form) };
  const response = await fetch(form.action, request).catch(() => null);
  if (response?.ok) {
    form.reset();
    page.fetchAgain([citationAround(form)]);
  } else if (response?.status === 422) {
    toast(await response.text());
  } else {
    toast("The abstract was not saved. Please try again.");
  }
}

for (const form of draftForms) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    saveDraft(form, page.save);
    form.elements.text.blur(); // so that the next key decides
    page.show();
  });
  form.addEventListener("input", () => {
    if (!hasDraft()) page.show();
  });
}
cardArea.addEventListener("click", ({ target }) => {
  if (!target.dataset.untag) return;
  page.save({ kind: "untag", citation: citationAround(target), text: target.dataset.untag });
  target.parentElement.remove();
});
cardArea.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-paste]")) return;
  event.preventDefault();
  savePastedAbstract(event.target);
});
addEventListener("pagehide", () => saveDrafts((entry) => outbox.addOnLeaving(page.url, entry)));
