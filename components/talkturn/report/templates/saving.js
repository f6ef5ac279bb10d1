// Keeping a review in the browser, as labels and checksums, and taking changes back.
const PREFIX = "talkturn.review.v2.";
const [undos, redos] = [[], []];
let [undownloaded, dismissed, waiting, kept] = [false, false, [], true];

// Chromium has one storage for all files, so this also finds reviews of other conversations.
const savedReviews = () =>
  storage.keys().filter((key) => key.startsWith(PREFIX)).map(storage.get).filter(Boolean).sort((a, b) => a.time - b.time);

// Release 0.1 kept [turn, topic, code] under a key made from the whole transcript, without roles.
function releasedReview() {
  const saved = storage.get(`talkturn.review.v1.${DATA.key1}`);
  const roleOf = ({ role }, code) =>
    [role, ...Object.keys(DATA.choices.code ?? {})].find((each) => DATA.choices.code?.[each]?.includes(code));
  const rows = saved?.labels.map(([number, topic, code]) => [number, roleOf(turns[number], code), topic, code, []]);
  return saved && { name: ownName, sums: ownSums, rows, undownloaded: saved.undownloaded };
}

function saveReview() {
  const rows = [...turns.filter(isReviewed).map(rowOf), ...waiting];
  const review = { key: DATA.key, time: Date.now(), name: ownName, sums: ownSums, rows, undownloaded, dismissed };
  kept = storage.set(PREFIX + DATA.key, review);
  if (!kept && undownloaded) {
    tell("unsaved", [make("p", {}, "This browser cannot keep the review. Download it before you leave.")]);
  }
  drawStatus();
}

// Every saved version of this conversation is laid over the one before it.
function loadReview() {
  const released = releasedReview();
  const matches = [...(released ? [released] : []), ...savedReviews()].map(match);
  const [values, misses] = [new Map(), new Map()];
  [undownloaded, dismissed, waiting] = [false, false, []];
  for (const each of matches.filter(({ isOurs }) => isOurs)) {
    for (const number of each.found.values()) turns[number].labels.forEach((label) => values.delete(label));
    for (const change of each.changes) values.set(...change);
    for (const [key, miss] of misses) if (miss.row || each.review.dismissed) misses.delete(key);
    for (const miss of each.misses) misses.set(`${miss.sum} ${miss.near.number} ${miss.cause}`, miss);
    undownloaded = each.review.undownloaded;
    dismissed = each.review.key === DATA.key && each.review.dismissed;
  }
  // Beneath them all lie the corrections that `analyze` applied.
  for (const label of labels) {
    const value = values.get(label) ?? label.applied ?? null;
    if (value !== label.reviewed) drawLabel(label, value);
  }
  waiting = [...misses.values()].map((miss) => miss.row).filter(Boolean);
  const Dismiss = () => {
    dismissed = true;
    saveReview();
  };
  tell("unmatched", dismissed ? [] : listMisses([...misses.values()]), { Dismiss });
  const doubtful = !dismissed && !values.size && matches.findLast(mayBeOurs);
  if (doubtful) offer(doubtful, "A review that this browser keeps", { Dismiss });
  else tell("offer", []);
  if (released && matches.every(({ review }) => review.key !== DATA.key)) saveReview();
  drawStatus();
}

// It has this speech under another name, or this name and other speech.
function mayBeOurs({ review, isOurs, named, telling, changes }) {
  const shared = changes.some(([label]) => wordCount(label.turn.text) >= TELLING_WORDS);
  return !isOurs && review.rows.length > 0 && (telling || (named && shared) || `${review.name}` === `${ownName}`);
}

function offer(matched, what, actions = {}) {
  const { review, found, named, changes } = matched;
  const fitting = review.rows.filter(([number]) => found.has(number)).length;
  const text = `${what} may be of another conversation: ${named ? "its transcript" : "its name"} differs. `
    + `Of its ${counted(review.rows.length, "reviewed turn")}, ${fitting} can be matched here. It has not been used.`;
  tell("offer", [make("p", {}, text)], { ...(changes.length && { "Use it": () => take(matched) }), ...actions });
}

function take({ changes, misses }) {
  setLabels(changes);
  tell("unmatched", listMisses(misses));
}

// Each change is [label, value]. A value of null takes the review back.
function setLabels(changes, stack = undos) {
  const real = changes.filter(([label, value]) => label.reviewed !== value);
  if (!real.length) return;
  stack.push(real.map(([label]) => [label, label.reviewed]));
  for (const change of real) drawLabel(...change);
  undownloaded = turns.some(isReviewed);
  saveReview();
}

function drawStatus() {
  const count = turns.filter(isReviewed).length;
  const button = one("#download");
  button.disabled = !count;
  button.textContent = `Download corrections${count ? ` (${count})` : ""}`;
  button.classList.toggle("primary", undownloaded);
  // Firefox has a storage for each file, so a moved page cannot tell whether it had a review.
  one("#moved").hidden = !(location.protocol === "file:" && navigator.userAgent.includes("Firefox/") && !count && !savedReviews().length);
  fillFilters();
}

// Without this, two tabs of one conversation would each save over the other.
addEventListener("storage", (event) => kept && event.key?.startsWith(PREFIX) && loadReview());
addEventListener("beforeunload", (event) => undownloaded && event.preventDefault());
loadReview();
