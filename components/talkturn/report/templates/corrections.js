// Downloading a review as a table, and loading one. corrections_file.py describes the columns.
function download() {
  if (!turns.some(isReviewed)) return;
  const file = { conversation_id: DATA.id, downloaded_at: new Date().toISOString(), corrections_format: DATA.format };
  const rows = turns.map((turn) => {
    const cells = { ...turn, ...file, turn: turn.number };
    cells.utterance_offsets = turn.offsets.length ? JSON.stringify(turn.offsets) : null;
    for (const kind of ["predicted", "reviewed"]) {
      const behaviours = turn.behaviours.map((label) => label[kind]?.replaceAll("|", "¦"));
      cells[`${kind}_behaviours`] = behaviours.some(Boolean) ? behaviours.join("|") : null;
      for (const field of ["topic", "code"]) cells[`${kind}_${field}`] = turn[field][kind];
    }
    return DATA.header.map((name) => cells[name]);
  });
  downloadCsv(DATA.download, [DATA.header, ...rows]);
  undownloaded = false;
  saveReview();
  returnFocus();
}

// A spreadsheet may have saved it with semicolons or tabs.
function parseCsv(text) {
  const separator = /[,;\t]/.exec(text)[0];
  const cells = new RegExp(`(?:"([^"]*(?:""[^"]*)*)"|([^${separator}\r\n]*))(${separator}|\r\n?|\n|$)`, "gy");
  const escaped = new RegExp(`${document.documentElement.dataset.formula}'`, "g");
  const rows = [[]];
  for (const [, quoted, plain, end] of text.matchAll(cells)) {
    rows.at(-1).push((quoted?.replaceAll('""', '"') ?? plain).trim().replace(escaped, "$1"));
    if (end !== separator) rows.push([]);
  }
  const [header, ...body] = rows.filter((row) => row.some(Boolean));
  return body.map((row) => Object.fromEntries(header.map((name, at) => [name, row[at]])));
}

// A review for each download in the table. It throws if this is no table of corrections.
function reviewsIn(table) {
  // A spreadsheet capitalises what is typed into it.
  const known = [...Object.values(DATA.choices).flatMap((each) => Object.values(each ?? {}).flat()), ...labels.map(valueOf)];
  const spellings = new Map(known.filter(Boolean).map((value) => [value.toLowerCase(), value]));
  const spelled = (cell) => spellings.get(cell.toLowerCase()) ?? (cell || null);
  const reviews = new Map();
  for (const cells of table) {
    if (cells.corrections_format > DATA.format || !/^\d{1,6}$/.test(cells.turn)) throw new Error("unknown layout");
    const key = `${cells.downloaded_at} ${cells.conversation_id}`;
    const review = reviews.get(key) ?? { name: nameParts(cells.conversation_id), sums: [], rows: [] };
    const behaviours = cells.reviewed_behaviours ? cells.reviewed_behaviours.split("|") : [];
    const offsets = behaviours.length ? JSON.parse(cells.utterance_offsets) : [];
    if (offsets.length !== behaviours.length) throw new Error("a behaviour is missing");
    const characters = [...cells.text];
    const utterances = offsets.map((ends, at) => [
      checksum(characters.slice(...ends).join("")),
      spelled(behaviours[at].trim().replaceAll("¦", "|")),
    ]);
    const [topic, code] = [cells.reviewed_topic, cells.reviewed_code].map(spelled);
    if (topic || code || utterances.length) review.rows.push([+cells.turn, cells.role?.toLowerCase(), topic, code, utterances]);
    review.sums[cells.turn] = checksum(cells.text);
    reviews.set(key, review);
  }
  return [...reviews.keys()].sort().map((key) => reviews.get(key));
}

async function loadFile({ target }) {
  const [file] = target.files;
  const text = await file.text();
  target.value = "";
  const matches = attempt(() => reviewsIn(parseCsv(text)), []).map(match);
  const matched = matches.findLast(({ isOurs, telling }) => isOurs || telling);
  for (const id of ["offer", "loaded"]) tell(id, []);
  if (matched) {
    take(matched);
    const count = new Set(matched.changes.map(([label]) => label.turn)).size;
    tell("loaded", [make("p", {}, `The review of ${counted(count, "turn")} was loaded from ${file.name}.`)]);
  } else if (matches.length) offer(matches.at(-1), file.name);
  else tell("loaded", [make("p", {}, `${file.name} is not a CSV table of corrections that this version of talkturn reads.`)]);
  returnFocus();
}

one("#download").addEventListener("click", download);
one("#load").addEventListener("click", () => one("#file").click());
one("#file").addEventListener("change", loadFile);
