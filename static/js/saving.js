// Send a study's corrections one at a time, so that each carries the stamp that the one before it left.
import { csrfToken } from "./site.js";

let queue = Promise.resolve();
let waiting = 0;

// Runs `task` after those that were queued before it, and gives its result.
export function inTurn(task) {
  waiting += 1;
  const result = queue.then(task).finally(() => (waiting -= 1));
  queue = result.catch(() => {});
  return result;
}

export const changedForms = () => [...document.querySelectorAll("form.cell[data-changed]")];
export const hasUnsaved = () => waiting > 0 || changedForms().length > 0;

export async function fetchPage(url) {
  const response = await fetch(url);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// Gives the study's `page` as it now is, if that could be had, and an `error` if the change was not saved.
export async function post(url, body, pageUrl) {
  try {
    const headers = { Accept: "text/plain", "X-CSRFToken": csrfToken() };
    const response = await fetch(url, { method: "POST", headers, body });
    const text = await response.text();
    if (response.status === 422) return { error: text, page: await fetchPage(pageUrl) };
    const page = new DOMParser().parseFromString(text, "text/html");
    if (page.getElementById("cells")) return { page };
    return { error: "That was not saved. Check in another tab that you are still signed in, then try again." };
  } catch {
    return { error: "That was not saved, because Siftwell cannot be reached. Try again when it can." };
  }
}

addEventListener("beforeunload", (event) => {
  if (hasUnsaved()) event.preventDefault();
});
