// Searching, filtering and moving about the transcript.
const turns = DATA.turns.map((turn, number) => {
  const node = document.getElementById(`turn-${number}`);
  // Offsets count code points, as Python does.
  const characters = turn.offsets.length ? [...turn.text] : [];
  const texts = turn.offsets.map((ends) => characters.slice(...ends).join(""));
  const chips = [...all(":scope > button", node), ...all("p button", node)];
  turn.labels = turn.labels.map(([predicted, confidence, applied], at) => {
    const [chip, text] = [chips[at], texts[at - 2]];
    return { turn, chip, text, field: chip.dataset.field, predicted, confidence, applied, reviewed: null };
  });
  const [topic, code, ...behaviours] = turn.labels;
  return Object.assign(turn, { number, node, topic, code, behaviours });
});
const valueOf = (label) => label.reviewed ?? label.predicted;
const nameOf = (field, value) => {
  if (field === "topic") return Object.hasOwn(DATA.topicNames, value) ? DATA.topicNames[value] : value;
  return field === "speaker" ? value : value.replaceAll("_", " ");
};
const FILTERS = {
  speaker: (turn) => [turn.speaker],
  topic: (turn) => [valueOf(turn.topic)],
  code: (turn) => [turn.code, ...turn.behaviours].map(valueOf),
};
const filters = all("#transcript .toolbar [data-filter]");
let current = null;

function fillFilters() {
  for (const [field, valuesOf] of Object.entries(FILTERS)) {
    const select = one(`#${field}-filter`);
    const listed = new Set([...select.options].map((option) => option.value));
    const values = [...new Set(turns.flatMap(valuesOf))].filter((value) => value && !listed.has(value));
    const options = values.map((value) => new Option(nameOf(field, value), value));
    select.append(...options.sort((a, b) => a.text.localeCompare(b.text)));
    select.hidden = select.length === 1;
  }
}

// The range of a turn's speech between two offsets, which pass over the chips in it.
function rangeOf(turn, start, end) {
  const range = new Range();
  const texts = document.createTreeWalker(one("p", turn.node), NodeFilter.SHOW_TEXT);
  for (let passed = 0; passed < end && texts.nextNode(); ) {
    const node = texts.currentNode;
    if (node.parentNode.closest("button")) continue;
    if (passed <= start) range.setStart(node, Math.min(start - passed, node.length));
    range.setEnd(node, Math.min(end - passed, node.length));
    passed += node.length;
  }
  return range;
}

const paint = (name, ranges) => CSS.highlights?.set(name, new Highlight(...ranges));

function applyFilters() {
  const query = one("#search").value.trim().replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const pattern = query && new RegExp(query.replace(/['’]/g, "['’]").replace(/\s+/g, "\\s+"), "gi");
  const tests = Object.entries(FILTERS)
    .map(([field, valuesOf]) => [one(`#${field}-filter`).value, valuesOf])
    .filter(([wanted]) => wanted)
    .map(([wanted, valuesOf]) => (turn) => valuesOf(turn).includes(wanted));
  if (pattern) tests.push((turn) => turn.text.search(pattern) >= 0);
  if (one("#marked-filter").checked) tests.push((turn) => one("mark", turn.node));
  for (const turn of turns) turn.node.hidden = !tests.every((test) => test(turn));
  const shown = turns.filter((turn) => !turn.node.hidden);
  showFiltered(filters, shown.length, turns.length, "turn");
  const matches = (turn) => [...turn.text.matchAll(pattern)].map((match) => [turn, match]);
  const found = pattern ? shown.flatMap(matches).slice(0, 500) : [];
  paint("found", found.map(([turn, match]) => rangeOf(turn, match.index, match.index + match[0].length)));
}

function select(turn) {
  current?.node.classList.remove("current");
  current = turn;
  turn.node.classList.add("current");
}

// `span` is the part of the turn that a link cites.
function goTo(turn, span) {
  if (!turn) return;
  if (turn.node.hidden) {
    for (const control of filters) control[control.type === "checkbox" ? "checked" : "value"] = "";
    applyFilters();
  }
  select(turn);
  turn.node.focus({ preventScroll: true });
  turn.node.scrollIntoView({ block: "center" });
  const cited = span && rangeOf(turn, ...span.map((end) => [...turn.text].slice(0, end).join("").length));
  paint("cited", cited ? [cited] : []);
  if (turn.node.offsetHeight < innerHeight / 2) return;
  const { top } = (cited ?? one("mark", turn.node) ?? turn.node).getBoundingClientRect();
  scrollBy(0, top - innerHeight / 3);
}

const turnAt = (hash) => turns[/^#turn-(\d+)$/.exec(hash)?.[1]];

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link) return;
  event.preventDefault();
  const hash = link.getAttribute("href");
  // Back then returns to the finding. In a notebook's frame, a link would leave the page.
  remember({ isPlaced: true });
  if (window === top) history.pushState(null, "", hash);
  if (turnAt(hash)) return goTo(turnAt(hash), link.dataset.span?.split(" ").map(Number));
  Object.assign(one(hash), { tabIndex: -1 }).focus({ preventScroll: true });
  one(hash).scrollIntoView();
});
one("#turns").addEventListener("focusin", ({ target }) => {
  if (target.closest(".turn")) select(turnAt(`#${target.closest(".turn").id}`));
});
one("#transcript .toolbar").addEventListener("input", ({ target }) => filters.includes(target) && applyFilters());
const followAddress = () => history.state?.isPlaced || goTo(turnAt(location.hash));
addEventListener("hashchange", followAddress);
addEventListener("pageshow", () => {
  applyFilters();
  followAddress();
});
