const LISTED_AT_ONCE = 100;
const points = all("#map .point");
const cards = all(".clusters article");
const inputs = all(".clusters input");
const messages = DATA.messages.map(([text, count, cluster, intent, point]) => (
  { text, lower: text.toLowerCase(), count, cluster, intent: DATA.intents[intent], point }
));
const keyOf = (name) => name.toLowerCase();
const typed = (input) => input.value.trim().replace(/\s+/g, " ");
const isReserved = (input) => keyOf(typed(input)) === DATA.reserved;
const nameOf = (input) => (!isReserved(input) && typed(input)) || input.defaultValue;
const currentNames = () => JSON.stringify(inputs.map(nameOf));
const storageKey = `intents:${DATA.key}`;
const saved = storage.get(storageKey);
let downloaded = saved?.downloaded ?? currentNames();
let picked = null; // The data attributes of a cluster or an intent.
let listed = LISTED_AT_ONCE;

const isPicked = ({ cluster, intent }) => (picked.intent === undefined ? picked.cluster === String(cluster) : picked.intent === intent);

function showMessages() {
  const wanted = one("#search").value.trim().toLowerCase();
  const found = messages.filter((message) => (!picked || isPicked(message)) && message.lower.includes(wanted));
  const lit = new Set(found.map((message) => message.point));
  points.forEach((point, place) => point.classList.toggle("faded", !lit.has(place)));
  for (const item of [...cards, ...all("#sizes tbody tr")]) item.classList.toggle("picked", Boolean(picked) && isPicked(item.dataset));
  const total = found.reduce((sum, message) => sum + message.count, 0).toLocaleString("en");
  const scope = picked ? ` in ${picked.intent ?? `cluster ${picked.cluster}`}` : "";
  one("#found").textContent = `${total} of ${DATA.total.toLocaleString("en")} messages${scope}${wanted && `, with “${wanted}”`}`;
  one("#everything").hidden = !picked;
  one("#more").hidden = found.length <= listed;
  one("#list").replaceChildren(...found.slice(0, listed).map(({ text, count, cluster, intent }) => {
    const name = inputs.length ? nameOf(inputs[cluster]) : intent;
    return make("li", {}, make("span", {}, text), make("small", {}, ` ${count > 1 ? `×${count} · ` : ""}${name}`));
  }));
}

function choose(choice) {
  picked = choice;
  listed = LISTED_AT_ONCE;
  showMessages();
}

function pick({ target }) {
  const choice = target.closest("[data-cluster], [data-intent]")?.dataset;
  choose(!choice || (picked && isPicked(choice) && !target.matches("a")) ? null : { ...choice });
}

function showNames() {
  const keys = inputs.map((input) => keyOf(nameOf(input)));
  inputs.forEach((input, id) => {
    const others = [...keys.keys()].filter((other) => other !== id && keys[other] === keys[id]);
    const merged = others.length ? ` · merged with ${others.join(", ")}` : "";
    one(".merged", cards[id]).textContent = isReserved(input) ? ` · “${DATA.reserved}” is kept for messages that fit no intent; choose another name` : merged;
    input.setAttribute("aria-invalid", isReserved(input));
    one(`#sizes [data-cluster="${id}"] a`).textContent = nameOf(input);
  });
  one("#names").replaceChildren(...[...new Set(inputs.map(nameOf))].map((name) => new Option(name)));
  one("#download").disabled = inputs.some(isReserved);
  one("#edits").textContent = currentNames() === downloaded ? "" : "Not downloaded yet";
}

function keepNames() {
  storage.set(storageKey, { names: inputs.map((input) => input.value), downloaded });
  showNames();
  showMessages();
}

function downloadNames() {
  const rows = DATA.rows.map((row, id) => row.with(DATA.header.indexOf("name"), nameOf(inputs[id])));
  downloadCsv("clusters.csv", [DATA.header, ...rows]);
  downloaded = currentNames();
  keepNames();
}

for (const source of all("#sizes, #map, .clusters .read")) source.addEventListener("click", pick);
one("#map")?.addEventListener("mouseover", ({ target }) => {
  if (target.matches(".point")) one("#reading").textContent = `${target.dataset.cluster}: ${target.textContent}`;
});
one("#search").addEventListener("input", () => choose(picked));
one("#everything").addEventListener("click", () => choose(null));
one("#more").addEventListener("click", () => {
  listed += LISTED_AT_ONCE * 10;
  showMessages();
});
if (inputs.length) {
  inputs.forEach((input, id) => (input.value = saved?.names?.[id] ?? input.defaultValue));
  one("#download").addEventListener("click", downloadNames);
  one(".clusters").addEventListener("input", keepNames);
  addEventListener("beforeunload", (event) => currentNames() !== downloaded && event.preventDefault());
  showNames();
}
showMessages();
