// Filtering the list of conversations.
const filters = all("#filters :is(input, select)");
const list = one("#list");
const topicCells = all("th.topic").map((header) => header.cellIndex);
const rows = all("#conversations tbody tr").map((node) => {
  const facts = DATA.rows[node.dataset.row];
  const touched = topicCells.map((cell) => node.cells[cell].hasChildNodes());
  const words = [
    ...all("th, .column", node).map((cell) => cell.textContent),
    ...DATA.topics.filter((_, topic) => touched[topic]),
    // A search for "chest pain" should not find those who denied it.
    ...facts.map((fact) => DATA.facts[fact]).filter((fact) => !fact.endsWith(": denied")),
  ];
  return { node, facts, touched, text: words.join("\n").toLowerCase() };
});

function filterConversations() {
  const [query, topic, missing, fact] = ["#search", "#topic", "#touched", "#fact"].map((id) => one(id).value);
  const tests = [(row) => row.text.includes(query.trim().toLowerCase())];
  if (topic) tests.push((row) => row.touched[topic] === !missing);
  if (fact) tests.push((row) => row.facts.includes(+fact));
  if (one("#urgent").checked) tests.push((row) => row.node.matches(".present, .unclear"));
  for (const { value, dataset } of all("[data-cell]")) {
    if (value) tests.push((row) => row.node.cells[dataset.cell].textContent === value);
  }
  one("#touched").hidden = !topic;
  for (const row of rows) row.node.hidden = !tests.every((test) => test(row));
  showFiltered(filters, rows.filter((row) => !row.node.hidden).length, rows.length, "conversation");
}

const stateOf = (control) => (control.type === "checkbox" ? "checked" : "value");

function rememberView() {
  const values = Object.fromEntries(filters.map((control) => [control.id, control[stateOf(control)]]));
  remember({ values, place: [list.scrollLeft, list.scrollTop] });
}

function restoreView() {
  const { values = {}, place } = history.state ?? {};
  for (const control of filters) {
    control[stateOf(control)] = values[control.id] ?? "";
    if (control.selectedIndex < 0) control.value = ""; // The results were written anew.
  }
  filterConversations();
  if (place) list.scrollTo(...place);
}

one("#filters").addEventListener("submit", (event) => event.preventDefault());
one("#filters").addEventListener("input", filterConversations);
for (const event of ["change", "click"]) document.addEventListener(event, rememberView);
addEventListener("pageshow", restoreView);
restoreView();
