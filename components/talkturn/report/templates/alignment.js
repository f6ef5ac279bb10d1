// Finding reviewed turns again after a transcript was edited, as alignment.py does and explains.
const TELLING_WORDS = 4;
const wordCount = (text) => text.match(/\S+/g)?.length ?? 0;

// This is all that the browser keeps of a text. Countless sentences share each of its 65,536 values.
function checksum(text) {
  let hash = 2166136261;
  for (const letter of text.normalize("NFKC").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "")) {
    hash = Math.imul(hash ^ letter.codePointAt(0), 16777619);
  }
  return ((hash >>> 16) ^ hash) & 0xffff;
}

const nameParts = (name) =>
  name.toLowerCase().replace(/\.[a-z]\w{1,7}$/, "").split("/").reverse().map((part) => checksum(part.replace(/^0+/, "")));
const sameName = (a, b) => a.every((part, at) => at >= b.length || part === b[at]);

// Where each of the checksums `before` now stands among `after`, whose texts are `texts`.
function align(before, texts, after = texts.map(checksum)) {
  if (`${before}` === `${after}`) return new Map(before.map((_, place) => [place, place]));
  const onlyPlaces = (sums) => sums.reduce((map, sum, at) => map.set(sum, map.has(sum) ? -1 : at), new Map());
  const [found, places] = [new Map(), onlyPlaces(after)];
  for (const [sum, place] of onlyPlaces(before)) {
    if (place >= 0 && wordCount(texts[places.get(sum)] ?? "") > 1) found.set(place, places.get(sum));
  }
  const [taken, forward] = [new Set(found.values()), [...before.keys()]];
  const backward = [...forward].reverse();
  for (let [order, shift, acrossEdits] of [[forward, 0], [backward, after.length - before.length], [forward, 0, true]]) {
    for (const place of order) {
      const to = place + shift;
      if (found.has(place)) shift = found.get(place) - place;
      else if (to in after && !taken.has(to) && before[place] === after[to]) {
        found.set(place, to);
        taken.add(to);
      } else if (taken.has(to) || !acrossEdits) shift = NaN;
    }
  }
  return found;
}

// Whether matched telling turns hold most of the words of each of the two main speakers.
function sameSpeech(found) {
  const [matched, speakers] = [new Set(found.values()), new Map()];
  for (const { speaker, text, number } of turns) {
    const [count, [words, telling]] = [wordCount(text), speakers.get(speaker) ?? [0, 0]];
    speakers.set(speaker, [words + count, telling + (matched.has(number) && count >= TELLING_WORDS ? count : 0)]);
  }
  const main = [...speakers.values()].sort(([a], [b]) => b - a).slice(0, 2);
  return main.length > 0 && main.every(([words, telling]) => 2 * telling > words);
}
