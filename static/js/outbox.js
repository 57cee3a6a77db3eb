// Votes, notes and tags wait in this browser until the server has them. Each carries a key, so resending is harmless.
// Every page loads this module, so whatever was left unsaved goes as soon as its owner is back.
import { counted, csrfToken, element, smallButton, storedUnder, toast } from "./site.js";

const user = Number(document.body.dataset.user);
const PREFIX = `siftwell:outbox:${user}:`;
const MOST_AT_ONCE = 100;
const FRAME_MS = 17; // an entry is sent once the browser has had time to paint the next citation
const SLOW_MS = 3000; // a request that takes longer is reported as unsaved
const TIMEOUT_MS = 40000;
const RETRY_MS = 2000;
const RETRY_FORBIDDEN_MS = 60000;
const banner = document.getElementById("unsaved");
let readingPage = null; // if this is one: it asks for cards with each request
let isSending = false;
let sendAgain = false;
let retryTimer;
let lastKeyTime = 0;
const unstored = new Map(); // by key: entries for which the browser's storage had no room

// One storage item for each entry, so that two tabs never overwrite each other.
export function waiting() {
  return [...storedUnder(PREFIX), ...unstored.values()].sort((one, other) => (one.key < other.key ? -1 : 1));
}

// Text pasted from a PDF can hold a NUL or half a character, which no database stores.
export function storable(text) {
  return text.replace(/[\0\p{Cs}]/gu, "").trim();
}

// Keys sort in the order in which they were made.
export function newKey() {
  lastKeyTime = Math.max(lastKeyTime + 1, Date.now());
  return `${lastKeyTime}-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
}

function store(url, entry) {
  const stored = { ...entry, key: entry.key || newKey(), url };
  try {
    localStorage.setItem(PREFIX + stored.key, JSON.stringify(stored));
  } catch {
    unstored.set(stored.key, stored); // it is still sent, and the page asks before it is left unsaved
  }
  return stored;
}

function remove({ key }) {
  localStorage.removeItem(PREFIX + key);
  unstored.delete(key);
}

// For a page that is closing, and will hear no answer. The entry also waits here, until a later page gets one.
export function addOnLeaving(url, entry) {
  sendOnLeaving(url, { entries: [store(url, entry)] });
}

function sendOnLeaving(url, message) {
  const body = JSON.stringify({ user, ...message });
  fetch(url, { method: "POST", keepalive: true, headers: { "X-CSRFToken": csrfToken() }, body }).catch(() => {});
}

export function onAddedInOtherTab(listener) {
  addEventListener("storage", ({ key, newValue }) => {
    if (key?.startsWith(PREFIX) && newValue) listener(JSON.parse(newValue));
  });
}

export function add(url, entry) {
  store(url, entry);
  if (banner.textContent) warn(banner.dataset.cause);
  setTimeout(send, FRAME_MS);
}

export function attachReadingPage(page) {
  readingPage = page;
  // After a reload, the old page's message that it is leaving may arrive late and shorten this page's assignments.
  // A second request renews them.
  setTimeout(send, 20000);
  send();
}

const CAUSES = {
  offline: {
    problem: "Siftwell cannot be reached.",
    outcome: "They are kept in this browser and will be sent when it can.",
  },
  signedOut: {
    problem: "Your sign-in has expired.",
    outcome: "They are kept in this browser.",
  },
  forbidden: {
    problem: "You can no longer screen in their project.",
    outcome: "They are kept in this browser in case that changes.",
  },
};

function warn(cause, entries = waiting()) {
  banner.dataset.cause = cause;
  const { problem, outcome } = CAUSES[cause];
  if (entries.length) banner.textContent = `${counted(entries.length, "unsaved change")}. ${problem} ${outcome} `;
  else banner.textContent = readingPage ? `${problem} ` : "";
  if (cause === "forbidden" && entries.length) offerToDiscard(entries);
  if (cause === "signedOut" && banner.textContent) offerToSignIn();
}

function offerToSignIn() {
  const href = `/accounts/login/?next=${encodeURIComponent(location.pathname)}`;
  banner.append(element("a", { href, textContent: "Sign in again" }));
}

function offerToDiscard(entries) {
  const notes = entries.filter(({ kind }) => kind === "note");
  if (notes.length) {
    const copy = smallButton("Copy my notes");
    copy.dataset.copy = notes.map(({ citation, text }) => `Citation ${citation}: ${text}`).join("\n");
    banner.append(copy, " ");
  }
  const discard = smallButton("Discard them", () => {
    if (!confirm(`Discard ${counted(entries.length, "unsaved change")} for good?`)) return;
    entries.forEach(remove);
    banner.replaceChildren();
  });
  banner.append(discard);
}

// Someone who may no longer screen in one project is not warned of that on another project's pages.
function concernsThisPage(url) {
  const projectHere = location.pathname.match(/^\/projects\/\d+\//)?.[0];
  return !projectHere || url.startsWith(projectHere);
}

// Returns why it failed, if it did.
async function post(url, entries) {
  const cardRequest = url === readingPage?.url ? readingPage.cardRequest() : {};
  const slowTimer = setTimeout(() => {
    if (entries.length) warn("offline");
  }, SLOW_MS);
  let answer;
  try {
    const response = await fetch(url, {
      method: "POST",
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
      headers: { "Content-Type": "application/json", Accept: "application/json", "X-CSRFToken": csrfToken() },
      body: JSON.stringify({ user, entries, ...cardRequest }),
    });
    if (response.type === "opaqueredirect" || response.status === 401 || !csrfToken()) return "signedOut";
    if (response.status === 403 || response.status === 404) return "forbidden";
    if (!response.ok) return "offline";
    answer = await response.json();
  } catch {
    return "offline";
  } finally {
    clearTimeout(slowTimer);
  }
  entries.forEach(remove);
  for (const why of Object.values(answer.refused)) toast(`Not saved: ${why}`);
  dispatchEvent(new CustomEvent("outbox-saved", { detail: entries }));
  if (answer.assigned) readingPage.receive(answer, cardRequest);
  if (entries.length === MOST_AT_ONCE) sendAgain = true;
}

export async function send() {
  if (isSending) {
    sendAgain = true;
    return;
  }
  isSending = true;
  clearTimeout(retryTimer);
  const failures = new Map(); // why, by URL
  try {
    do {
      sendAgain = false;
      failures.clear();
      const entries = waiting();
      const urls = new Set(entries.map((entry) => entry.url));
      if (readingPage) urls.add(readingPage.url);
      for (const url of urls) {
        const batch = entries.filter((entry) => entry.url === url).slice(0, MOST_AT_ONCE);
        const cause = await post(url, batch);
        if (cause) failures.set(url, cause);
      }
    } while (sendAgain);
  } finally {
    isSending = false;
  }
  report(failures);
}

function report(failures) {
  const temporaryCause = [...failures.values()].find((cause) => cause !== "forbidden");
  const forbiddenHere = [...failures.keys()].filter(concernsThisPage);
  if (temporaryCause) warn(temporaryCause);
  else if (forbiddenHere.length) warn("forbidden", waiting().filter(({ url }) => forbiddenHere.includes(url)));
  else banner.replaceChildren();
  if (failures.size) retryTimer = setTimeout(send, temporaryCause ? RETRY_MS : RETRY_FORBIDDEN_MS);
}

addEventListener("pagehide", () => {
  if (readingPage && !waiting().length) sendOnLeaving(readingPage.url, { leaving: true });
});
addEventListener("beforeunload", (event) => {
  if (unstored.size) event.preventDefault();
});
addEventListener("online", send);
if (user && waiting().length) send();
