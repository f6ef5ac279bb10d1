"use strict";
const DATA = JSON.parse(document.getElementById("data").textContent);
const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// A cell sorts by its data-value if it has one. An empty value is missing, and always comes last.
function sortTable(table, header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of all("th", table.tHead)) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const collator = new Intl.Collator(undefined, { numeric: true });
  const numeric = header.classList.contains("num");
  const compare = numeric ? (a, b) => parseFloat(a) - parseFloat(b) : collator.compare;
  const keyed = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[header.cellIndex];
    const text = numeric ? cell.textContent.replace(/[^\d.-]/g, "") : cell.textContent.trim();
    return [cell.dataset.value ?? text, row];
  });
  keyed.sort(([a], [b]) => (a === "" || b === "" ? (a === "") - (b === "") : sign * compare(a, b)));
  const body = document.createElement("tbody");
  for (const [, row] of keyed) body.append(row);
  table.tBodies[0].replaceWith(body);
}

for (const table of all("table.sortable")) {
  for (const header of all("th", table.tHead)) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    button.addEventListener("click", () => sortTable(table, header));
    header.append(button);
  }
}
