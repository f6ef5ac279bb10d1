// Reviewed labels: how they are drawn, and how a review from elsewhere is laid over them.
// A review is { name, sums, rows }: the checksums of a conversation's name and of its turns, and
// for each reviewed turn [number, role, topic, code, [[checksum, behaviour] for each utterance]].
const labels = turns.flatMap((turn) => turn.labels);
const texts = turns.map((turn) => turn.text);
const [ownName, ownSums] = [nameParts(DATA.id), texts.map(checksum)];
const isReviewed = (turn) => turn.labels.some((label) => label.reviewed !== null);

function drawLabel(label, value) {
  const { chip, field, predicted } = label;
  label.drawn ??= [...chip.childNodes];
  label.reviewed = value;
  chip.classList.toggle("reviewed", value !== null);
  chip.dataset.label = valueOf(label) ?? "";
  if (value === null) return chip.replaceChildren(...(label.applied ? [nameOf(field, predicted ?? "")] : label.drawn));
  const replaced = predicted && value !== predicted ? [make("s", {}, nameOf(field, predicted))] : [];
  chip.replaceChildren(`✓ ${nameOf(field, value)} `, ...replaced);
}

function choicesFor({ turn, field }) {
  const known = field === "topic" ? DATA.choices.topic : DATA.choices[field]?.[turn.role];
  const alike = (other) => other.field === field && (field === "topic" || other.turn.role === turn.role);
  return [...new Set([...(known ?? []), ...labels.filter(alike).map(valueOf)])].filter(Boolean);
}

function rowOf({ number, role, topic, code, behaviours }) {
  const utterances = behaviours.some((label) => label.reviewed) ? behaviours : [];
  return [number, role, topic.reviewed, code.reviewed, utterances.map((each) => [checksum(each.text), each.reviewed])];
}

// `changes` are the review's labels that fit this page, as [label, value]. `misses` are the rest.
function match(review) {
  const found = align(review.sums, texts, ownSums);
  const [changes, misses] = [[], []];
  for (const [number, role, topic, code, utterances] of review.rows) {
    const turn = turns[found.get(number)];
    const behaviours = utterances.map(([, value]) => value);
    const miss = (cause, values, rest) =>
      values.some(Boolean) && misses.push({ number, sum: review.sums[number], cause, values, ...rest });
    if (!turn) {
      let before = number;
      while (before >= 0 && !found.has(before)) before--;
      const near = turns[(found.get(before) ?? -1) + number - before] ?? turns.at(-1);
      miss("its words have changed", [topic && nameOf("topic", topic), code, ...behaviours], { near });
      continue;
    }
    if (topic) changes.push([turn.topic, topic]);
    // What waits in `row` is saved with the review, in case the role or the cut comes back.
    if (role && role !== turn.role) {
      miss("the speaker's role has changed", [code, ...behaviours], { near: turn, row: [turn.number, role, null, code, utterances] });
      continue;
    }
    if (code) changes.push([turn.code, code]);
    if (!utterances.length) continue;
    const places = align(utterances.map(([sum]) => sum), turn.behaviours.map((label) => label.text));
    for (const [from, to] of places) if (behaviours[from]) changes.push([turn.behaviours[to], behaviours[from]]);
    const rest = utterances.map(([sum, value], at) => [sum, places.has(at) ? null : value]);
    miss("it is now cut into other utterances", rest.map(([, value]) => value), { near: turn, row: [turn.number, role, null, null, rest] });
  }
  const whole = found.size === turns.length && found.size === review.sums.length;
  const [named, telling] = [sameName(review.name, ownName), sameSpeech(found)];
  return { review, found, changes, misses, named, telling, isOurs: named && (whole || telling) };
}

// A message stays in view until it is dismissed. `actions` name its buttons.
function tell(id, content, actions = {}) {
  one(`#${id}`)?.remove();
  if (!content.length) return;
  const buttons = Object.entries({ ...actions, Dismiss: actions.Dismiss }).map(([name, action]) => {
    const onclick = () => {
      tell(id, []);
      action?.();
      returnFocus();
    };
    return make("button", { className: "button", onclick }, name);
  });
  one("#messages").append(make("div", { id, className: "card caution" }, ...content, ...buttons));
}

const returnFocus = () => (current?.node ?? one("#turns")).focus({ preventScroll: true });

function listMisses(misses) {
  const items = misses.map(({ number, near, cause, values }) => {
    const now = near.number === number ? "" : ` (now ${near.number})`;
    const link = make("a", { href: `#turn-${near.number}` }, `Turn ${number}${now}`);
    const was = values.filter(Boolean).map((value) => nameOf("code", value)).join(", ");
    return make("li", {}, link, `: ${cause}. It was reviewed as ${was}.`);
  });
  const title = `The review of ${counted(items.length, "turn")} could not be matched`;
  return items.length ? [make("h2", {}, title), make("ul", {}, ...items)] : [];
}
