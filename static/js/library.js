// Selecting citations in the library, sorting and filtering its list, and returning to it.
import { counted } from "./site.js";

const boxes = [...document.querySelectorAll(".result [name=citation]:not(:disabled)")];
const wholePage = document.getElementById("select-page");
const everything = document.querySelector("[name=everything]");
const counter = document.getElementById("selection");
const textWithNoSelection = counter?.textContent;
let lastClicked; // the place of the box where a shift-click's range starts

function select(range, checked) {
  for (const box of range) box.checked = checked;
}

function showSelection() {
  const ticked = boxes.filter((box) => box.checked).length;
  if (everything && ticked < boxes.length) everything.checked = false;
  const count = everything?.checked ? Number(everything.value) : ticked;
  const words = counted(count, "citation");
  wholePage.checked = ticked > 0 && ticked === boxes.length;
  wholePage.indeterminate = ticked > 0 && !wholePage.checked;
  counter.textContent = count ? `${words} selected` : textWithNoSelection;
  for (const place of document.querySelectorAll("[data-selected]")) place.textContent = words;
}

function followClick({ target, shiftKey }) {
  const place = boxes.indexOf(target);
  if (place >= 0) {
    if (shiftKey && lastClicked !== undefined) {
      const range = boxes.slice(Math.min(place, lastClicked), Math.max(place, lastClicked) + 1);
      select(range, target.checked);
    }
    lastClicked = place;
  } else if (target === wholePage) {
    select(boxes, target.checked);
  } else if (target === everything) {
    if (target.checked) select(boxes, true);
  } else {
    return;
  }
  showSelection();
}

if (wholePage) {
  addEventListener("click", followClick);
  addEventListener("pageshow", showSelection); // going back restores the ticks
  document.getElementById("bulk-tag-name").addEventListener("keydown", (event) => {
    if (event.key === "Enter") event.target.form.requestSubmit(document.querySelector("[name=kind][value=tag]"));
  });
}

document.querySelector("[name=sort]")?.addEventListener("change", ({ target }) => target.form.requestSubmit());
document.getElementById("filters")?.addEventListener("formdata", ({ formData }) => {
  // Empty filters would only clutter the address.
  for (const [name, value] of [...formData]) {
    if (!value) formData.delete(name);
  }
});

// A citation's page leads back to the search that led to it.
const back = document.getElementById("back-to-list");
if (back) back.search = sessionStorage.getItem(back.pathname) ?? "";
if (document.getElementById("filters")) sessionStorage.setItem(location.pathname, location.search);

// Another reason is not saved until Exclude is pressed, so that button must stop looking pressed.
addEventListener("change", ({ target }) => {
  target.closest(".ballot")?.querySelector("[value=exclude]").setAttribute("aria-pressed", "false");
});
