"use strict";
const DATA = JSON.parse(document.getElementById("data").textContent);
const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// A browser may keep nothing, as in a notebook's frame or when it is full. Then `set` gives false.
const storage = {
  keys: () => attempt(() => Object.keys(localStorage), []),
  get: (key) => attempt(() => JSON.parse(localStorage.getItem(key)), null),
  set: (key, value) => attempt(() => !localStorage.setItem(key, JSON.stringify(value)), false),
};

function attempt(action, otherwise) {
  try {
    return action();
  } catch {
    return otherwise;
  }
}

// As talkturn writes its own tables: with a byte order mark, and with no cell that runs as a formula.
function downloadCsv(download, rows) {
  const formula = new RegExp(document.documentElement.dataset.formula, "g");
  const cell = (value) => {
    if (typeof value !== "string") return value ?? "";
    const text = value.replaceAll("\0", "\ufffd").replace(formula, "$1'");
    return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const lines = rows.map((row) => `${row.map(cell).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  make("a", { href, download }).click();
}

// The page's entry in the history holds how it was left, so that Back finds it the same.
const remember = (state) => attempt(() => history.replaceState({ ...history.state, ...state }, ""));

// Says how much of a list its filters leave: beside them on screen, and in full on paper.
function showFiltered(filters, shown, total, noun) {
  const isSet = (control) => (control.type === "checkbox" ? control.checked : control.value.trim());
  const named = filters.filter((control) => !control.hidden && isSet(control)).map((control) => {
    const value = control.selectedOptions?.[0].text ?? `“${control.value}”`;
    return control.ariaLabel + (control.type === "checkbox" ? "" : `: ${value}`);
  });
  const count = `${shown} of ${counted(total, noun)}`;
  one("#shown").textContent = named.length ? count : "";
  one(".filtered").hidden = !named.length;
  one(".filtered").textContent = `Filtered to ${count}. ${named.join("; ")}`;
}

// A cell sorts by its data-value if it has one. An empty value is missing, and always comes last.
function sortTable(table, column, sign) {
  const header = table.tHead.rows[0].cells[column];
  for (const other of all("th", table.tHead)) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const numeric = header.classList.contains("num");
  const keyed = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[column];
    const text = numeric ? cell.textContent.replace(/[^\d.-]/g, "") : cell.textContent.trim();
    return [cell.dataset.value ?? text, row];
  });
  const { compare: asText } = new Intl.Collator(undefined, { numeric: true });
  const compare = keyed.some(([key]) => isNaN(key)) ? asText : (a, b) => a - b;
  keyed.sort(([a], [b]) => (a === "" || b === "" ? (a === "") - (b === "") : sign * compare(a, b)));
  table.tBodies[0].replaceWith(make("tbody", {}, ...keyed.map(([, row]) => row)));
}

all("table.sortable").forEach((table, number) => {
  const key = `sorts${number}`;
  // Rows that tie keep the order of the sort before, so the last few are remembered.
  const sorts = history.state?.[key] ?? [];
  for (const header of all("th", table.tHead)) {
    const onclick = () => {
      sorts.push([header.cellIndex, header.getAttribute("aria-sort") === "ascending" ? -1 : 1]);
      sortTable(table, ...sorts.at(-1));
      remember({ [key]: sorts.slice(-4) });
    };
    header.append(make("button", { onclick }, ...header.childNodes));
  }
  for (const sort of sorts) attempt(() => sortTable(table, ...sort));
});
addEventListener("beforeprint", () => all("#notices").forEach((notices) => (notices.open = true)));
