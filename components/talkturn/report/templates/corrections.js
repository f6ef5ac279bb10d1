// A reviewer's labels: kept in the browser as they are made, and downloaded as a table.
const FIELDS = ["topic", "code"];
const STORE = `talkturn.review.v1.${DATA.key}`;
const predictedChips = new Map();
let undownloaded = false;

const isReviewed = (turn) => FIELDS.some((field) => turn[`reviewed_${field}`] !== null);

function drawLabel(turn, field, label) {
  turn[`reviewed_${field}`] = label;
  const chip = one(`[data-field=${field}]`, turn.node);
  if (!predictedChips.has(chip)) predictedChips.set(chip, [...chip.childNodes]);
  chip.classList.toggle("reviewed", label !== null);
  chip.replaceChildren(...(label === null ? predictedChips.get(chip) : [`✓ ${label} `]));
  const predicted = turn[`predicted_${field}`];
  if (label !== null && predicted && label !== predicted) {
    chip.append(Object.assign(document.createElement("s"), { textContent: predicted }));
  }
}

function drawStatus() {
  const count = turns.filter(isReviewed).length;
  const button = one("#download");
  button.disabled = !count;
  button.textContent = `Download corrections${count ? ` (${count})` : ""}`;
  button.classList.toggle("primary", undownloaded);
  fillFilters();
}

// Only turn numbers and labels are stored, never what was said.
function saveReview() {
  const labels = turns.filter(isReviewed).map((t) => [t.turn, t.reviewed_topic, t.reviewed_code]);
  try {
    localStorage.setItem(STORE, JSON.stringify({ labels, undownloaded }));
  } catch {
    // The browser keeps nothing here. The warning on leaving still stands.
  }
  drawStatus();
}

function loadReview() {
  let saved = null;
  try {
    saved = JSON.parse(localStorage.getItem(STORE));
  } catch {
    // As above.
  }
  for (const turn of turns.filter(isReviewed)) FIELDS.forEach((f) => drawLabel(turn, f, null));
  for (const [index, ...labels] of saved?.labels ?? []) {
    FIELDS.forEach((field, place) => drawLabel(turns[index], field, labels[place]));
  }
  undownloaded = saved?.undownloaded ?? false;
  drawStatus();
}

// Each change is [turn, field, label]. A label of null takes the review back.
function setLabels(changes) {
  for (const change of changes) drawLabel(...change);
  undownloaded = turns.some(isReviewed);
  saveReview();
}

function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = value.replaceAll("\0", "\ufffd").replace(new RegExp(DATA.formula, "g"), "$1'");
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function download() {
  if (!turns.some(isReviewed)) return;
  const rows = [DATA.header, ...turns.map((turn) => DATA.header.map((name) => turn[name]))];
  const lines = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: DATA.download }).click();
  undownloaded = false;
  saveReview();
}

one("#download").addEventListener("click", download);
// Without this, two tabs of one conversation would each save over the other.
addEventListener("storage", (event) => event.key === STORE && loadReview());
addEventListener("beforeunload", (event) => undownloaded && event.preventDefault());
loadReview();
