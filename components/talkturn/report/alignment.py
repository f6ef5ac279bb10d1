"""Finding reviewed turns again after a transcript was edited. The page has it as alignment.js."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

# A shorter turn, such as "Yeah.", could be from any conversation.
TELLING_WORDS = 4


def letters(text: str) -> str:
    """What is left when case, spaces and punctuation are set aside."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).lower())


def align(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """Where each old text now stands, by Heckel's method (1978).

    Texts of several words that occur once on each side are anchors. The rest are matched only in
    step with a neighbour, so that one "Yeah." is never taken for another.
    """
    before, after = list(map(letters, old)), list(map(letters, new))
    if before == after:
        return {place: place for place in range(len(old))}
    old_counts, new_counts = Counter(before), Counter(after)
    places = {key: place for place, key in enumerate(after) if len(new[place].split()) > 1}
    found = {
        place: places[key]
        for place, key in enumerate(before)
        if key in places and old_counts[key] == new_counts[key] == 1
    }
    taken = set(found.values())
    forward = range(len(old))
    # Forward and backward from each match, and last across turns that were edited in place.
    sweeps = [(forward, 0, False), (forward[::-1], len(new) - len(old), False), (forward, 0, True)]
    for order, start, across_edits in sweeps:
        shift: int | None = start
        for place in order:
            if place in found:
                shift = found[place] - place
            elif shift is not None and 0 <= (to := place + shift) < len(new):
                if to not in taken and before[place] == after[to]:
                    found[place] = to
                    taken.add(to)
                elif to in taken or not across_edits:
                    shift = None
    return found


def same_speech(
    old_count: int, texts: Sequence[str], speakers: Sequence[str | None], found: dict[int, int]
) -> bool:
    """Whether `found` shows one conversation, not two that follow the same script.

    Unless every turn is matched, matched telling turns must hold most of the words of each of the
    two main speakers.
    """
    if len(found) == old_count == len(texts):
        return True
    matched = set(found.values())
    words: Counter[str | None] = Counter()
    telling: dict[str | None, int] = defaultdict(int)
    for place, (text, speaker) in enumerate(zip(texts, speakers, strict=True)):
        count = len(text.split())
        words[speaker] += count
        telling[speaker] += count if place in matched and count >= TELLING_WORDS else 0
    return bool(words) and all(2 * telling[who] > count for who, count in words.most_common(2))


def name_parts(name: str) -> list[str]:
    """Last first, less a file's suffix and the zeros that a spreadsheet drops from `007`."""
    parts = re.sub(r"\.[a-z]\w{1,7}$", "", name.lower()).split("/")
    return [part.lstrip("0") for part in reversed(parts)]


def same_name(one: str, other: str) -> bool:
    """Beside a namesake `visit` becomes `a/visit` or `visit.txt`; `a/visit` never `b/visit`."""
    return all(a == b for a, b in zip(name_parts(one), name_parts(other), strict=False))
