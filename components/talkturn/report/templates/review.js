// Going through the least certain turns from the keyboard.
const reviewBar = one("#review-bar");
const scope = one("#scope");
const utterancesShown = one("#show-utterances");
// Nobody confirms a label that they cannot see.
const inScope = ({ field, predicted }) =>
  predicted !== null && (scope.value || field) === field && (field !== "behaviour" || utterancesShown.checked);
const labelsOf = (turn) => turn.labels.filter(inScope);
const isDone = (turn) => labelsOf(turn).every((label) => label.reviewed !== null);
// Topics that were set for a whole segment, which unlike other decisions the next `s` may replace.
const setInBulk = new Map();
let queue = [];
let place = -1;

function change(changes) {
  redos.length = 0;
  for (const [label] of changes) setInBulk.delete(label);
  setLabels(changes);
  drawProgress();
}

function edit(label, { title, onChoice = (value) => change([[label, value]]) } = {}) {
  const { turn, field, text = turn.text } = label;
  const choices = choicesFor(label).map((value) => [value, nameOf(field, value)]);
  if (!choices.length) return;
  title ??= field === "behaviour" ? `The behaviour of this utterance in turn ${turn.number}` : `The ${field} of turn ${turn.number}`;
  pick({ title, quote: text, choices, selected: valueOf(label), onChoice });
  // On a narrow screen the picker lies along the bottom, and its turn goes above it.
  if (innerWidth <= 900) turn.node.scrollIntoView({ block: "start" });
}

function editSegment() {
  const { topic, number } = current;
  const same = (at) => turns[at] && valueOf(turns[at].topic) === valueOf(topic);
  let [first, last] = [number, number];
  while (same(first - 1)) first--;
  while (same(last + 1)) last++;
  const segment = turns.slice(first, last + 1).map((turn) => turn.topic);
  const open = segment.filter((label) => label === topic || [null, setInBulk.get(label)].includes(label.reviewed));
  const kept = open.length < segment.length ? `, but for ${segment.length - open.length} already reviewed` : "";
  const onChoice = (value) => {
    change(open.map((label) => [label, value]));
    for (const label of open) setInBulk.set(label, value);
  };
  edit(topic, { title: `The topic of ${counted(segment.length, "turn")}, ${first} to ${last}${kept}`, onChoice });
}

// `b` takes the utterance that has the focus, or else the least certain one not yet reviewed.
function editBehaviour(label) {
  const doubt = (each) => (each.reviewed === null ? (each.confidence ?? 1) : 2);
  label ??= current.behaviours.find((each) => each.chip === document.activeElement);
  label ??= [...current.behaviours].sort((a, b) => doubt(a) - doubt(b))[0];
  if (!label) return;
  utterancesShown.checked = true;
  edit(label);
}

function takeBack(from, to) {
  const changes = from.pop();
  if (!changes) return;
  setLabels(changes, to);
  const touched = changes.map(([label]) => label.turn);
  const turn = touched.includes(current) ? current : touched[0];
  if (queue.includes(turn)) place = queue.indexOf(turn);
  goTo(turn);
  drawProgress();
}

function drawProgress() {
  one("#progress").textContent = `${queue.filter(isDone).length} of ${queue.length} reviewed`;
}

// The filters choose which turns to review.
function fillQueue() {
  const certainty = (turn) => Math.min(...labelsOf(turn).map((label) => label.confidence ?? 1));
  queue = turns.filter((turn) => !turn.node.hidden && labelsOf(turn).length);
  queue.sort((a, b) => certainty(a) - certainty(b));
  place = -1;
  drawProgress();
}

function startReview() {
  if (one("#review").hidden) return;
  if (scope.value === "behaviour") utterancesShown.checked = true;
  reviewBar.hidden = false;
  fillQueue();
  advance();
  if (place < 0) moveTo(0);
}

const moveTo = (next) => queue[next] && goTo(queue[(place = next)]);

function advance() {
  const later = queue.findIndex((turn, at) => at > place && !isDone(turn));
  moveTo(later >= 0 ? later : queue.findIndex((turn) => !isDone(turn)));
}

function step(by) {
  const shown = turns.filter((turn) => !turn.node.hidden);
  goTo(shown[shown.indexOf(current) + by]);
}

const PAGE_KEYS = {
  r: startReview,
  u: () => takeBack(undos, redos),
  y: () => takeBack(redos, undos),
  d: download,
  "/": () => one("#search").focus(),
  Escape: () => (reviewBar.hidden = true),
};
const TURN_KEYS = {
  t: () => edit(current.topic),
  s: editSegment,
  c: () => edit(current.code),
  b: editBehaviour,
  x: () => change(labelsOf(current).map((label) => [label, null])),
  ...Object.fromEntries([..."123456789"].map((key, at) => [key, () => current.behaviours[at] && editBehaviour(current.behaviours[at])])),
};
const REVIEW_KEYS = {
  Enter: () => {
    change(labelsOf(current).map((label) => [label, valueOf(label)]));
    advance();
  },
  n: advance,
  p: () => moveTo(place - 1),
  ArrowDown: () => step(1),
  ArrowUp: () => step(-1),
};

function actionOf(key) {
  if (current?.node.hidden !== false) return PAGE_KEYS[key] ?? (!reviewBar.hidden && key === "n" && advance);
  return PAGE_KEYS[key] ?? TURN_KEYS[key] ?? (!reviewBar.hidden && REVIEW_KEYS[key]);
}

document.addEventListener("keydown", (event) => {
  const { target, ctrlKey, metaKey, altKey, shiftKey } = event;
  let key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (ctrlKey || metaKey) key = { z: shiftKey ? "y" : "u", y: "y" }[key];
  // A control keeps the keys that work it. Letters in a menu are keys of the page, not a search.
  const owners = { Enter: "input, select, button, a, summary", ArrowDown: "select", ArrowUp: "select" }[key];
  const isTaken = altKey || target.matches("[type=search]") || (owners && target.closest(owners));
  const action = !isTaken && actionOf(key);
  if (!action) return;
  event.preventDefault();
  // A held key must not confirm turns that nobody has read.
  if (!(event.repeat && ["Enter", "d"].includes(key))) action();
});
reviewBar.addEventListener("click", ({ target }) => {
  const key = target.closest("button")?.dataset.key;
  if (!key) return;
  returnFocus();
  (actionOf(key) || returnFocus)();
});
one("#turns").addEventListener("click", ({ target }) => {
  const label = labels.find(({ chip }) => chip.contains(target));
  if (!label) return;
  select(label.turn);
  edit(label);
});
one("#transcript .toolbar").addEventListener("input", () => reviewBar.hidden || fillQueue());
one("#review").addEventListener("click", startReview);
scope.addEventListener("change", startReview);
for (const button of all("#review, #download, #load")) button.hidden = !labels.some((label) => label.predicted);
