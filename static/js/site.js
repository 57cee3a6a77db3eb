// Behaviour that any page can ask for with an attribute:
//   data-key="i"        the key presses (or focuses) the element; `?` lists it by data-key-label or its text
//   data-open="id"      opens that <dialog>
//   data-open-now       on a <dialog>: it is open when the page comes, as when one of its fields has an error
//   data-confirm="…"    on a form or its button: ask first
//   data-copy="text"    copies the text
//   data-autosubmit     on a form: submit when a field changes
//   data-drop           on a form: files dropped anywhere on the page go to its file field
//   data-guard          on a form: ask before leaving the page while it has unsaved changes
//   data-slow           on a form: show a progress bar until the next page comes, as forms with files do
//   data-display="name" on a field: a display preference, kept in this browser and mirrored on <html data-name>

const root = document.documentElement;

export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

export function smallButton(text, onclick) {
  return element("button", { type: "button", className: "button small", onclick }, text);
}

export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function toast(text, tone = "error") {
  const notice = element("p", { className: `notice ${tone}`, textContent: text });
  document.getElementById("toasts").append(notice);
  setTimeout(() => notice.remove(), tone === "error" ? 10000 : 3000);
}

export function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
}

// What this browser holds under the names with a prefix.
export function storedUnder(prefix) {
  const names = Object.keys(localStorage).filter((name) => name.startsWith(prefix));
  const stored = names.map((name) => JSON.parse(localStorage.getItem(name)));
  return stored.filter(Boolean); // another tab may have just removed one
}

function savePreference(name, value) {
  root.dataset[name] = value;
  const kept = JSON.parse(localStorage.getItem("siftwell:display") ?? "{}");
  localStorage.setItem("siftwell:display", JSON.stringify({ ...kept, [name]: value }));
}

for (const field of document.querySelectorAll("[data-display]")) {
  const name = field.dataset.display;
  const saved = root.dataset[name];
  if (field.type === "checkbox") {
    if (saved !== undefined) field.checked = saved === "on";
    field.addEventListener("change", () => savePreference(name, field.checked ? "on" : "off"));
  } else {
    if (saved !== undefined) field.value = saved;
    field.addEventListener("change", () => savePreference(name, field.value));
  }
}

document.querySelector("dialog[data-open-now]")?.showModal();

function listKeys() {
  const list = document.querySelector("#keys dl");
  const controls = new Map(); // one for each key
  for (const control of document.querySelectorAll("[data-key]")) controls.set(control.dataset.key, control);
  list.replaceChildren();
  for (const [key, control] of controls) {
    const label = control.cloneNode(true);
    label.querySelector("kbd")?.remove();
    const term = element("dt", {}, element("kbd", { textContent: key.toUpperCase() }));
    const text = control.dataset.keyLabel ?? label.textContent.trim();
    list.append(term, element("dd", { textContent: text }));
  }
}

function openDialog(id) {
  if (id === "keys") listKeys();
  document.getElementById(id).showModal();
}

function toggleTheme() {
  const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = root.dataset.theme || systemTheme;
  savePreference("theme", theme === "dark" ? "light" : "dark");
}

async function copy(text) {
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(text);
    toast("Copied.", "success");
  } else {
    prompt("Copy this:", text); // browsers offer no clipboard over plain HTTP
  }
}

addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-open]");
  if (opener) openDialog(opener.dataset.open);
  target.closest("[data-close]")?.closest("dialog").close();
  if (target.closest("[data-toggle-theme]")) toggleTheme();
  const copier = target.closest("[data-copy]");
  if (copier) copy(copier.dataset.copy);
});

addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  if (typing && event.key === "Escape" && !event.target.closest("dialog")) event.target.blur();
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (root.dataset.nokeys === "on") return;
  const scope = document.querySelector("dialog[open]") ?? document;
  const control = scope.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]:not(:disabled)`);
  if (!control) return;
  event.preventDefault();
  if (control.matches("textarea, select, input:not([type=checkbox])")) {
    control.closest("details")?.setAttribute("open", "");
    control.focus();
  } else {
    control.click();
  }
});

addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);
addEventListener("change", ({ target }) => {
  if (target.form?.matches("[data-autosubmit]")) target.form.requestSubmit();
});

const changedForms = new Set();
addEventListener("input", ({ target }) => {
  if (target.form?.matches("[data-guard]")) changedForms.add(target.form);
});
for (const name of ["submit", "reset"]) addEventListener(name, ({ target }) => changedForms.delete(target));
addEventListener("beforeunload", (event) => {
  if ([...changedForms].some((form) => form.isConnected)) event.preventDefault();
});

const dropForm = document.querySelector("[data-drop]");
if (dropForm) {
  const hover = (state) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    dropForm.dataset.drop = state;
  };
  addEventListener("dragover", hover("over"));
  addEventListener("dragleave", hover(""));
  addEventListener("drop", hover(""));
  addEventListener("drop", ({ dataTransfer: { files } }) => {
    const input = dropForm.querySelector("[type=file]");
    const isUploading = [...dropForm.querySelectorAll("progress")].some((bar) => bar.checkVisibility());
    if (!files.length || isUploading) return;
    if (files.length > 1 && !input.multiple) return toast("Drop one file at a time here.");
    input.files = files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

addEventListener("submit", ({ target, defaultPrevented }) => {
  if (defaultPrevented || !target.matches("[data-slow], [enctype]")) return;
  const bar = element("progress", { ariaLabel: "Working" });
  target.append(bar);
  addEventListener("pagehide", () => bar.remove(), { once: true });
});

addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
});
addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!new URL(detail.xhr.responseURL).pathname.startsWith("/accounts/login/")) return;
  detail.shouldSwap = false; // the sign-in has expired
  location.reload();
});
// A part that refreshes itself waits while a button or link in it is being pressed. Replacing that would lose the click.
addEventListener("htmx:beforeSwap", ({ target, detail }) => {
  const isRefresh = detail.requestConfig.elt.matches("[hx-trigger^=every]");
  if (isRefresh && target.querySelector("a:active, button:active")) detail.shouldSwap = false;
});
addEventListener("htmx:responseError", ({ detail: { xhr, requestConfig } }) => {
  if (xhr.status === 422) toast(xhr.responseText);
  else if (requestConfig.verb !== "get") toast(`That was not saved (error ${xhr.status}). Please try again.`);
});
addEventListener("htmx:sendError", ({ detail }) => {
  if (detail.requestConfig.verb !== "get") toast("That was not saved: Siftwell cannot be reached. Please try again.");
});
