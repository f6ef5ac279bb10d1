// Searching, filtering and moving about the transcript.
const turns = DATA.rows.map((row, index) => ({
  ...Object.fromEntries(DATA.header.map((name, place) => [name, row[place]])),
  node: document.getElementById(`turn-${index}`),
}));
const labelOf = (turn, field) => turn[`reviewed_${field}`] ?? turn[`predicted_${field}`];
const FILTERS = {
  "#speaker-filter": (turn) => turn.speaker,
  "#topic-filter": (turn) => labelOf(turn, "topic"),
  "#code-filter": (turn) => labelOf(turn, "code"),
};
let current = null;

function fillFilters() {
  for (const [selector, valueOf] of Object.entries(FILTERS)) {
    const select = one(selector);
    const listed = new Set([...select.options].map((option) => option.value));
    const values = [...new Set(turns.map(valueOf))].filter((value) => value && !listed.has(value));
    for (const value of values.sort()) select.add(new Option(value, value));
    select.hidden = select.length === 1;
  }
}

function searchPattern() {
  const query = one("#search").value.trim().replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  return query && new RegExp(query.replace(/['’]/g, "['’]").replace(/\s+/g, "\\s+"), "gi");
}

function paintMatches(shown, pattern) {
  if (!CSS.highlights) return;
  const found = new Highlight();
  for (const turn of pattern ? shown.slice(0, 200) : []) {
    const texts = document.createTreeWalker(one("p", turn.node), NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const node = texts.currentNode;
      for (const { 0: match, index } of node.data.matchAll(pattern)) {
        const ends = { startOffset: index, endOffset: index + match.length };
        found.add(new StaticRange({ startContainer: node, endContainer: node, ...ends }));
      }
    }
  }
  CSS.highlights.set("found", found);
}

function applyFilters() {
  const pattern = searchPattern();
  const tests = Object.entries(FILTERS)
    .map(([selector, valueOf]) => [one(selector).value, valueOf])
    .filter(([wanted]) => wanted)
    .map(([wanted, valueOf]) => (turn) => valueOf(turn) === wanted);
  if (pattern) tests.push((turn) => turn.text.search(pattern) >= 0);
  if (one("#marked-filter").checked) tests.push((turn) => one("mark", turn.node));
  for (const turn of turns) turn.node.hidden = !tests.every((test) => test(turn));
  const shown = turns.filter((turn) => !turn.node.hidden);
  one("#shown").textContent = tests.length ? `${shown.length} of ${turns.length} turns` : "";
  paintMatches(shown, pattern);
}

function clearFilters() {
  for (const selector of ["#search", ...Object.keys(FILTERS)]) one(selector).value = "";
  one("#marked-filter").checked = false;
  applyFilters();
}

function goTo(turn) {
  if (!turn) return;
  if (turn.node.hidden) clearFilters();
  current?.node.classList.remove("current");
  current = turn;
  turn.node.classList.add("current");
  turn.node.scrollIntoView({ block: "center" });
}

const turnAt = (hash) => turns[/^#turn-(\d+)$/.exec(hash)?.[1]];

document.addEventListener("click", (event) => {
  const hash = event.target.closest("a[href^='#']")?.getAttribute("href");
  if (!hash) return;
  event.preventDefault();
  // Back then returns to the finding. In a notebook's frame, a link would leave the page.
  if (window === top) history.pushState(null, "", hash);
  if (turnAt(hash)) goTo(turnAt(hash));
  else one(hash).scrollIntoView();
});
one("#transcript .toolbar").addEventListener("input", applyFilters);
goTo(turnAt(location.hash));
