// The reading page. It keeps a ready-built card for each citation that is assigned to the reviewer, so that the next
// one appears without waiting for the server.
// It fires `card-built` on the document for each new card, and `card-shown` on showing it. `detail` is the <article>.
import * as outbox from "./outbox.js";
import { element } from "./site.js";
import * as typing from "./typing.js";

const USUAL_BATCH = 5; // citations to ask for
// While someone votes quickly, the page asks less often: it waits until 3 citations are left, and then asks for 8.
const QUICK_REFILL_AT = 3;
const QUICK_BATCH = 8;
const FRESH_MS = 15000; // how long the page may go on voting without asking for citations and a new status line
const GLANCE_MS = 250; // a vote sooner than this after a card appears is a double tap, not a decision
const DOUBLE_TAP_MS = 400; // a second undo sooner than this is a bounce of the finger
const RENEW_MS = 5 * 60 * 1000; // how often someone who reads without voting renews their assignments
const POLL_MS = 2000; // how often a page with no citations asks for some
const MOST_UNDOS = 50;
const FETCHING = '<p class="muted">Fetching the next citation…</p>';
const NUMBERS = new Intl.NumberFormat("en-GB");
const DECIDED = { include: "Included", maybe: "Maybe", exclude: "Excluded" };

const url = document.getElementById("main").dataset.exchange;
const cardArea = document.getElementById("card");
const undoButton = document.getElementById("undo");
const lastActionLine = document.getElementById("last");
const decisionButtons = document.querySelectorAll("[data-decision]");

const cards = new Map(); // by citation id
const outdated = new Set(); // citations whose cards must be fetched again
const voted = []; // the `citation` and `key` of each vote that can be undone, oldest first
let assigned = []; // citation ids in reading order; the first is on show
let endMessage = ""; // HTML to show when nothing is assigned
let actionCount = 0; // if it grows while a request is under way, the answer is out of date
let mayVote = false;
let shownAt = 0;
let hiddenAt = 0;
let activeAt = Date.now();
let undoneAt = -Infinity;
let refreshedAt = -Infinity;
let glanceTimer;
let refreshTimer;

// Showing a card

function allowVoting(allowed) {
  mayVote = allowed;
  for (const button of decisionButtons) button.ariaDisabled = String(!allowed);
}

function citationOnShow() {
  return Number(cardArea.firstElementChild?.dataset.citation);
}

function cardForDrafts() {
  return citationOnShow() ? cardArea.firstElementChild : cards.get(voted.at(-1)?.citation);
}

function show() {
  const card = cards.get(assigned[0]);
  if (card && card === cardArea.firstElementChild) return;
  if (!citationOnShow() && typing.hasDraft()) return; // a new card would split the words between two citations
  const isSameCitation = Boolean(card) && assigned[0] === citationOnShow();
  if (!isSameCitation) {
    // What was typed but not entered belongs to the citation that it was typed beside.
    typing.saveDrafts();
    typing.saveEdits();
  }
  if (!card || !citationOnShow()) fitControlsTo(card);
  if (card) showCard(card);
  else showEndMessage();
  if (isSameCitation) return;
  clearTimeout(glanceTimer);
  allowVoting(false);
  if (card) startReading(card);
}

// The controls change only when the cards run out or come back. Touching them for each card would slow its painting.
function fitControlsTo(card) {
  typing.labelDraftForms({ hasCard: Boolean(card), hasVoted: voted.length > 0 });
  for (const button of decisionButtons) button.classList.toggle("idle", !card);
}

function showCard(card) {
  announceEndOfSecondLook(card);
  cardArea.replaceChildren(card);
  cardArea.dataset.ending = "none";
  document.dispatchEvent(new CustomEvent("card-shown", { detail: card }));
}

// Unread citations follow a second look without a break, so the first of them says that it is over.
function announceEndOfSecondLook(next) {
  if (Number(next.dataset.citation) === citationOnShow()) return;
  const wasSecondLook = cardArea.firstElementChild?.dataset.occasion === "own_look";
  const isSecondLook = next.dataset.occasion === "own_look";
  document.getElementById("second-look-ended").hidden = isSecondLook || !wasSecondLook;
}

function showEndMessage() {
  if (cardArea.dataset.ending === endMessage) return;
  cardArea.innerHTML = endMessage || FETCHING;
  cardArea.dataset.ending = endMessage;
}

function startReading(card) {
  scrollTo(0, 0);
  card.querySelector(".title").focus({ preventScroll: true }); // a screen reader starts on the new title
  shownAt = performance.now();
  glanceTimer = setTimeout(allowVoting, GLANCE_MS, true);
}

// Voting

// The server does not send a status line after every vote, so the page keeps the reviewer's count up to date itself.
function countOwnVote({ kind, citation, decision }) {
  const counter = document.querySelector("[data-mine]");
  if (!counter || kind !== "vote") return;
  if (cards.get(citation)?.dataset.occasion === "own_look") return; // it was counted when it was first read
  const count = Number(counter.dataset.mine) + (decision === "withdrawn" ? -1 : 1);
  counter.dataset.mine = count;
  counter.textContent = NUMBERS.format(count);
}

function save(entry) {
  outbox.add(url, entry);
  if (entry.kind === "note") outdated.add(entry.citation); // the server's card has the buttons that edit it
  countOwnVote(entry);
  actionCount += 1;
  activeAt = Date.now();
}

function vote({ decision, reason }) {
  if (!mayVote) return;
  const citation = assigned.shift();
  const key = outbox.newKey();
  const seconds = (performance.now() - shownAt) / 1000;
  save({ kind: "vote", key, citation, decision, reason: Number(reason) || null, seconds });
  undoneAt = -Infinity;
  voted.push({ citation, key });
  if (voted.length > MOST_UNDOS) voted.shift();
  const title = cards.get(citation).querySelector(".title").textContent.trim();
  lastActionLine.textContent = `${DECIDED[decision]}: ${title}`;
  undoButton.ariaDisabled = "false";
  show();
}

function undo() {
  if (!voted.length || performance.now() - undoneAt < DOUBLE_TAP_MS) return;
  undoneAt = performance.now();
  typing.saveDrafts(); // now, since with no card on show they are about the citation of the last vote
  const { citation, key } = voted.pop();
  save({ kind: "vote", citation, decision: "withdrawn", undoes: key }); // so it takes back this tab's vote and no other
  assigned = [citation, ...assigned.filter((id) => id !== citation)];
  lastActionLine.textContent = "Vote undone";
  undoButton.ariaDisabled = String(!voted.length);
  show();
}

// Two tabs are assigned the same citations, so each drops those that the other has voted on.
function followOtherTab(entry) {
  if (entry.url !== url || entry.kind !== "vote" || entry.decision === "withdrawn") return;
  if (assigned[0] === entry.citation) lastActionLine.textContent = "You voted on that citation in another tab.";
  assigned = assigned.filter((id) => id !== entry.citation);
  actionCount += 1;
  show();
}

// Getting citations from the server

// What to ask for with the next request. Assigning citations costs the server more than saving a vote does, so a vote
// asks for nothing while the last answer is fresh and enough citations are left.
function cardRequest() {
  const freshForMs = refreshedAt + FRESH_MS - performance.now();
  const isFresh = freshForMs > 0;
  const isRunningLow = assigned.length <= QUICK_REFILL_AT;
  const hasOutdatedCard = assigned.some((id) => outdated.has(id));
  clearTimeout(refreshTimer);
  if (isFresh && !isRunningLow && !hasOutdatedCard) {
    refreshTimer = setTimeout(outbox.send, freshForMs + 1000); // in case there is no further vote to ask with
    return {};
  }
  const isVotingQuickly = isFresh && isRunningLow && assigned.length > 0;
  return {
    want: isVotingQuickly ? QUICK_BATCH : USUAL_BATCH,
    // Not the cards that are kept for Undo: one that is assigned again, for a second look, must not recall its vote.
    have: assigned.filter((id) => !outdated.has(id)),
    actionCount,
  };
}

function receive(answer, request) {
  for (const [id, html] of Object.entries(answer.cards)) buildCard(Number(id), html);
  updateAssigned(answer.assigned, request.actionCount !== actionCount);
  const needed = new Set([...assigned, ...voted.map(({ citation }) => citation)]);
  for (const id of cards.keys()) {
    if (!needed.has(id)) cards.delete(id);
  }
  endMessage = answer.end;
  document.getElementById("status").innerHTML = answer.status;
  for (const entry of outbox.waiting()) {
    if (entry.url === url) countOwnVote(entry); // the server has not counted these yet
  }
  refreshedAt = performance.now();
  show();
}

function buildCard(citation, html) {
  if (hasUnsavedTyping(citation)) return; // the new card would lack it
  const template = element("template", { innerHTML: html });
  const card = document.adoptNode(template.content.firstElementChild);
  htmx.process(card);
  cards.set(citation, card);
  outdated.delete(citation);
  document.dispatchEvent(new CustomEvent("card-built", { detail: card }));
}

function hasUnsavedTyping(citation) {
  if (!cards.has(citation)) return false;
  const isUnsent = outbox.waiting().some((entry) => entry.citation === citation && entry.kind !== "vote");
  return isUnsent || typing.hasEdits(cards.get(citation));
}

// The server's list replaces ours, unless the reviewer has acted since we asked for it: then it only adds to ours.
// The citation on show stays first if it is still assigned, or if the reviewer is typing beside it.
function updateAssigned(fromServer, hasActedSince) {
  const unsentVotes = outbox.waiting().filter((entry) => entry.kind === "vote");
  const justVoted = new Set(unsentVotes.map((entry) => entry.citation));
  const offered = fromServer.filter((id) => !justVoted.has(id) && cards.has(id));
  const isTyping = citationOnShow() && (typing.hasDraft() || typing.hasEdits(cardArea));
  let kept = [];
  if (hasActedSince) kept = assigned;
  else if (isTyping || offered.includes(assigned[0])) kept = assigned.slice(0, 1);
  if (assigned.length && !kept.length) lastActionLine.textContent = "That citation no longer needs your vote.";
  assigned = [...new Set([...kept, ...offered])];
}

function fetchAgain(citations) {
  for (const id of citations) outdated.add(id);
  outbox.send();
}

// Assignments are renewed only while someone is here, so that those of an abandoned page go back to the team.
function renewAssignments() {
  if (Date.now() - activeAt <= RENEW_MS) return;
  activeAt = Date.now();
  outbox.send();
}

// Events

for (const button of decisionButtons) button.addEventListener("click", () => vote(button.dataset));
undoButton.addEventListener("click", undo);
addEventListener("terms-changed", () => fetchAgain(cards.keys()));
document.addEventListener("visibilitychange", () => {
  const now = performance.now();
  if (document.hidden) {
    hiddenAt = now;
    return;
  }
  shownAt = Math.min(now, shownAt + now - hiddenAt); // time on another tab is not reading time
  outbox.send();
});
for (const name of ["pointermove", "keydown", "scroll"]) addEventListener(name, renewAssignments, { passive: true });
setInterval(() => {
  if (!assigned.length && !document.hidden) outbox.send();
}, POLL_MS);

if (matchMedia("(min-width: 62.01rem)").matches) document.getElementById("reasons").open = true;
fitControlsTo(null);
allowVoting(false);
typing.attachReadingPage({ url, cardForDrafts, save, fetchAgain, show });
outbox.onAddedInOtherTab(followOtherTab);
outbox.attachReadingPage({ url, receive, cardRequest });
