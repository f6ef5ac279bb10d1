"""Telling speakers from speech such as `Plan: rest`, by how the whole transcript is typed."""

import re
from collections import Counter, defaultdict

from talkturn.transcript.names import Likeness, likeness, name_key
from talkturn.transcript.roles import role_of
from talkturn.transcript.typed.prefixes import Prefix

# A doubtful label that comes this often is a speaker's.
OFTEN = 3
# After these, a label is part of a sentence: `I told my doctor: no more.`
_LEADS_ON = re.compile(
    r"(?i)(?:\b(?:the|my|your|his|her|our|their|an?|to|said|says|told|asked|like|dear)|\s[\"“](?!\s)|:(?!\s*\n))\s*\Z"
)


def choose_speakers(text: str, prefixes: list[Prefix]) -> list[Prefix]:
    """Those of the named prefixes that open a turn."""
    uses: defaultdict[str, list[Prefix]] = defaultdict(list)
    for prefix in _in_usual_style(text, [p for p in prefixes if p.name and likeness(p.name)]):
        uses[name_key(str(prefix.name))].append(prefix)
    likenesses = {key: _likeness(found) for key, found in uses.items()}
    chosen: list[list[Prefix]] = []
    # The likeliest come first: once two people talk, a third needs better evidence.
    for key in sorted(uses, key=lambda key: (-likenesses[key], -len(uses[key]))):
        if likenesses[key] == Likeness.SURE or _is_speaker(text, uses[key], chosen):
            chosen.append(uses[key])
    if len(chosen) == 1 and _likeness(chosen[0]) < Likeness.SURE and _is_stray(text, chosen[0]):
        return []
    return sorted(prefix for found in chosen for prefix in found)


def _likeness(uses: list[Prefix]) -> Likeness:
    return likeness(str(uses[0].name))


def _in_usual_style(text: str, prefixes: list[Prefix]) -> list[Prefix]:
    """A transcript keeps to one style: where names stand above speech, `Name:` is speech."""
    styles: Counter[str] = Counter()
    lower_case = 0
    for prefix in prefixes:
        # A role outweighs a name, so that `[noise]` or a title cannot set the style.
        styles[prefix.style] += likeness(str(prefix.name)) ** 2
        lower_case += str(prefix.name).islower()
    if len(styles) > 1:
        usual = max(styles, key=lambda style: (styles[style], style == "colon"))
        names = {prefix.name for prefix in prefixes if prefix.style == usual}
        prefixes = [p for p in prefixes if p.name in names or (usual != "bare" and is_sure(p.name))]
    timed = {prefix.name for prefix in prefixes if prefix.time}
    if len(timed) > 1 and all(prefix.time for prefix in prefixes if prefix.name in timed):
        prefixes = [p for p in prefixes if p.time or is_sure(p.name)]
    if 0 < lower_case <= len(prefixes) / 2:
        prefixes = [p for p in prefixes if not _continues_sentence(text, p)]
    return prefixes


def is_sure(name: str | None) -> bool:
    return likeness(str(name)) == Likeness.SURE or role_of(name) is not None


def _continues_sentence(text: str, prefix: Prefix) -> bool:
    """As `doctor:` does after a line that ends in `I told my`."""
    return str(prefix.name).islower() and leads_on(text, prefix.first)


def leads_on(text: str, first: int) -> bool:
    return _LEADS_ON.search(text[max(first - 12, 0) : first]) is not None


def _is_speaker(text: str, uses: list[Prefix], chosen: list[list[Prefix]]) -> bool:
    """For a label that is no role or title. `chosen` has the uses of likelier labels."""
    first, is_weak = uses[0], _likeness(uses) == Likeness.WEAK
    name, others = str(first.name), [str(found[0].name) for found in chosen[:2]]
    if first.time and (not is_weak or (chosen and chosen[0][0].time and first.style != "bare")):
        return True
    if text.endswith("]:", 0, first.end) and not is_weak:
        return True
    if len(chosen) < 2:
        is_phrase = is_weak and " " in name and not name.istitle()
        return not is_phrase or len(uses) > 1 or _is_typed_alike(name, others)
    if is_list_item(name):
        return any(map(is_list_item, others))
    is_initial = any(name == other[0] for other in others)
    if is_initial or (len(name) < 3 and _is_typed_alike(name, others)):
        return True
    if is_weak and len(uses) < OFTEN and not _is_typed_alike(name, others):
        return False
    return _opens_like_a_turn(text, uses, chosen)


def is_list_item(name: str) -> bool:
    return name.upper() in ("A", "B") or name.isdigit()


def _is_typed_alike(name: str, others: list[str]) -> bool:
    """`N:` beside `D:` and `P:`, or `sam:` beside `doctor:`."""
    if len(name) < 3:
        return any(len(other) < 3 for other in others)
    return name.islower() and all(other.islower() for other in others)


def _opens_like_a_turn(text: str, uses: list[Prefix], chosen: list[list[Prefix]]) -> bool:
    """With a capital and after a full stop, if that is how the others' turns open."""
    openings = [_opening(text, use) for use in uses]
    if not any(_opening(text, found[0]).isupper() for found in chosen[:2]):
        return any(map(str.isalpha, openings))
    has_stops = follows_sentence(text, chosen[0][-1].first)
    breaks_sentence = len(uses) == 1 and has_stops and not follows_sentence(text, uses[0].first)
    is_often = len(uses) >= OFTEN and _likeness(uses) == Likeness.NAME
    return is_often or (any(map(str.isupper, openings)) and not breaks_sentence)


def _opening(text: str, prefix: Prefix) -> str:
    return text[prefix.end : prefix.end + 20].lstrip(" \t\n\"“'‘.…")[:1]


def follows_sentence(text: str, first: int) -> bool:
    before = text[max(first - 20, 0) : first].rstrip()[-1:]
    return not (before.isalpha() or before in (",", ":"))


def _is_stray(text: str, uses: list[Prefix]) -> bool:
    """One doubtful label, well into a text that has no other, is speech."""
    return len(uses) == 1 and not uses[0].time and bool(text[: uses[0].first].strip())
