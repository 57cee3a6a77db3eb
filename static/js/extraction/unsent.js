// Answers wait in this browser until Siftwell has them, so neither a dropped connection nor a closed tab loses one.
// Each has its own entry, so that two tabs cannot overwrite each other's.
import { storedUnder } from "../site.js";

const PREFIX = `siftwell:answer:${document.body.dataset.user}:`;

// Each is { url, key, answer, seen, page, name }: where it goes, what it says, and where it was typed.
export const everyUnsent = () => storedUnder(PREFIX);

const nameOf = (entry) => `${PREFIX}${entry.url}:${entry.key}`;

export function keep(entry) {
  try {
    localStorage.setItem(nameOf(entry), JSON.stringify(entry));
  } catch {
    // The browser's store is full. The answer is still sent, and the page asks before it is left unsaved.
  }
}

// Unless another tab has put something newer there.
export function forget(entry) {
  const kept = JSON.parse(localStorage.getItem(nameOf(entry)));
  if (JSON.stringify(kept?.answer) === JSON.stringify(entry.answer)) localStorage.removeItem(nameOf(entry));
}
