// Going through the least certain turns from the keyboard.
const reviewBar = one("#review-bar");
const scope = one("#scope");
const fieldsOf = (turn) =>
  (scope.value ? [scope.value] : FIELDS).filter((field) => turn[`predicted_${field}`] !== null);
const certainty = (turn) => Math.min(...fieldsOf(turn).map((f) => DATA.confidence[f][turn.turn] ?? 1));
const isDone = (turn) => fieldsOf(turn).every((field) => turn[`reviewed_${field}`] !== null);
let queue = [];
let place = -1;

function choicesFor(turn, field) {
  const known = field === "topic" ? DATA.labels.topic : DATA.labels.code?.[turn.role];
  const seen = turns.filter((other) => field === "topic" || other.role === turn.role);
  return [...new Set([...(known ?? []), ...seen.map((other) => labelOf(other, field))])]
    .filter(Boolean)
    .sort();
}

function segmentOf(turn) {
  const same = (index) => turns[index] && labelOf(turns[index], "topic") === labelOf(turn, "topic");
  let [first, last] = [turn.turn, turn.turn];
  while (same(first - 1)) first--;
  while (same(last + 1)) last++;
  return turns.slice(first, last + 1);
}

function edit(field, targets) {
  const choices = choicesFor(current, field);
  if (!choices.length) return;
  const range = targets.length > 1 ? `s ${targets[0].turn}–${targets.at(-1).turn}` : ` ${current.turn}`;
  pick(`The ${field} of turn${range}`, choices, labelOf(current, field), (label) => {
    setLabels(targets.map((turn) => [turn, field, label]));
    drawProgress();
  });
}

function drawProgress() {
  const done = queue.filter(isDone).length;
  one("#progress").textContent = `${done} of ${queue.length} reviewed`;
}

// The filters choose which turns to review.
function startReview() {
  queue = turns.filter((turn) => !turn.node.hidden && fieldsOf(turn).length);
  queue.sort((a, b) => certainty(a) - certainty(b));
  place = -1;
  reviewBar.hidden = false;
  document.activeElement.blur();
  advance();
  if (place < 0) moveTo(0);
}

function moveTo(next) {
  if (queue[next]) goTo(queue[(place = next)]);
  drawProgress();
}

function advance() {
  const later = queue.findIndex((turn, at) => at > place && !isDone(turn));
  moveTo(later >= 0 ? later : queue.findIndex((turn) => !isDone(turn)));
}

function confirmTurn() {
  setLabels(fieldsOf(current).map((field) => [current, field, labelOf(current, field)]));
  advance();
}

function clearTurn() {
  setLabels(fieldsOf(current).map((field) => [current, field, null]));
  drawProgress();
}

const REVIEW_KEYS = {
  Enter: confirmTurn,
  t: () => edit("topic", [current]),
  s: () => edit("topic", segmentOf(current)),
  c: () => edit("code", [current]),
  u: clearTurn,
  n: advance,
  p: () => moveTo(place - 1),
  ArrowDown: () => goTo(turns[current.turn + 1]),
  ArrowUp: () => goTo(turns[current.turn - 1]),
  d: download,
  Escape: () => (reviewBar.hidden = true),
};
const PAGE_KEYS = { r: startReview, "/": () => one("#search").focus() };

function reviewAction(key) {
  const inReview = !reviewBar.hidden && (current?.node.hidden === false || key === "Escape");
  return inReview ? REVIEW_KEYS[key] : undefined;
}

document.addEventListener("keydown", (event) => {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const owner = key === "Enter" ? "input, select, button, a" : "input[type=search], select";
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest(owner)) return;
  const action = PAGE_KEYS[key] ?? reviewAction(key);
  if (!action) return;
  event.preventDefault();
  // A held key must not confirm turns that nobody has read.
  if (!(event.repeat && key === "Enter")) action();
});
reviewBar.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  button?.blur();
  reviewAction(button?.dataset.key)?.();
});
one("#turns").addEventListener("click", (event) => {
  const chip = event.target.closest("[data-field]");
  if (!chip) return;
  goTo(turnAt(`#${chip.closest(".turn").id}`));
  edit(chip.dataset.field, [current]);
});
one("#review").addEventListener("click", startReview);
scope.addEventListener("change", startReview);
for (const button of all("#review, #download")) button.hidden = !turns.some((t) => fieldsOf(t).length);
