const points = all("#map .point");
const cards = all(".clusters article");
const nameOf = (card) => one("input", card).value.trim() || one("input", card).defaultValue;
const currentNames = () => JSON.stringify(cards.map(nameOf));
let picked = null;
let downloaded = currentNames();

function highlight() {
  const wanted = one("#search")?.value.trim().toLowerCase() ?? "";
  let shown = 0;
  for (const point of points) {
    const fits = [null, point.dataset.cluster].includes(picked) && point.textContent.toLowerCase().includes(wanted);
    point.classList.toggle("faded", !fits);
    shown += fits;
  }
  for (const item of [...cards, ...all("#sizes tbody tr")]) item.classList.toggle("picked", item.dataset.cluster === picked);
  if (points.length) one("#found").textContent = wanted || picked !== null ? `${shown} of ${points.length}` : "";
}

function pick(event) {
  const cluster = event.target.closest("[data-cluster]")?.dataset.cluster ?? null;
  picked = cluster === picked && !event.target.matches("a") ? null : cluster;
  highlight();
}

function showNames() {
  const names = cards.map(nameOf);
  cards.forEach((card, id) => {
    const others = [...names.keys()].filter((other) => other !== id && names[other] === names[id]);
    one(".merged", card).textContent = others.length ? ` · merged with ${others.join(", ")}` : "";
    one(`#sizes [data-cluster="${id}"] a`).textContent = names[id];
  });
  one("#names").replaceChildren(...[...new Set(names)].map((name) => new Option(name)));
  one("#edits").textContent = currentNames() === downloaded ? "" : "Not downloaded yet";
}

function downloadNames() {
  const formula = new RegExp(DATA.formula, "g");
  const cell = (value) => `"${String(value ?? "").replace(formula, "$1'").replaceAll('"', '""')}"`;
  const rows = DATA.rows.map((row, id) => row.with(DATA.header.indexOf("name"), nameOf(cards[id])));
  const text = [DATA.header, ...rows].map((row) => `${row.map(cell).join(",")}\r\n`).join("");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([`\ufeff${text}`], { type: "text/csv" }));
  link.download = "clusters.csv";
  link.click();
  downloaded = currentNames();
  showNames();
}

one("#sizes").addEventListener("click", pick);
one("#map")?.addEventListener("click", pick);
one("#map")?.addEventListener("mouseover", ({ target }) => {
  if (target.matches(".point")) one("#reading").textContent = `${target.dataset.cluster}: ${target.textContent}`;
});
one("#search")?.addEventListener("input", highlight);
if (one("#download")) {
  one("#download").addEventListener("click", downloadNames);
  one(".clusters").addEventListener("input", showNames);
  addEventListener("beforeunload", (event) => currentNames() !== downloaded && event.preventDefault());
  showNames();
}
