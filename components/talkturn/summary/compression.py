"""Shortens a sentence by leaving out fillers, stutters and false starts, and nothing else."""

from itertools import pairwise, product, starmap
from operator import eq

from talkturn.summary.words import CLASSES, MARKS, PADDING, is_number, keys_of, opening

SOUNDS, ASIDES, ASSENT = CLASSES["sounds"], CLASSES["asides"], CLASSES["assent"]
SUBJECTS, DETERMINERS = CLASSES["subjects"], CLASSES["determiners"]
RESTARTS = frozenset([*product(SUBJECTS, repeat=2), *product(DETERMINERS, repeat=2)])
BINDERS = CLASSES["binders"] | SUBJECTS
# By first word, the longest phrase first.
PHRASES: dict[str, list[tuple[list[str], dict[str, frozenset[str]]]]] = {}
for _rule in PADDING:
    for _phrase in sorted(_rule["phrases"], reverse=True):
        PHRASES.setdefault(_phrase.split()[0], []).append((_phrase.split(), _rule))
MAY_BE_FILLER = SOUNDS | ASIDES | set(PHRASES) | {""}
MAY_STUTTER = BINDERS | ASSENT | (CLASSES["negations"] - {"not"}) | {"it", "that", "this", "there"}
LOOSE_OPENERS = CLASSES["loose_openers"] | ASSENT
STARTERS = SUBJECTS | ASSENT | CLASSES["openers"] | {"you", "it", "do", "what", "how", "any"}
CLAUSE_STARTS = STARTERS | CLASSES["dependents"] | CLASSES["negations"] | CLASSES["conditions"]
OPENS = CLASSES["openers"] | {phrase.split()[0] for phrase in LOOSE_OPENERS}
TRAILERS = sorted((phrase.split() for phrase in CLASSES["trailers"]), key=len, reverse=True)
TRAILS = {trailer[-1] for trailer in TRAILERS}
HAS = frozenset({"there's", "is", "are", "was", "have", "has", "had", "with"})
LONGEST_STUTTER = 5

# Words as written, and their keys.
Words = tuple[list[str], list[str]]


def compress(
    words: list[str], keys: list[str], *, is_reply: bool = False, continues: bool = False
) -> Words:
    """The words that stay, and their keys.

    A reply keeps its "yeah" or "okay", and what continues an open sentence keeps its "and".
    """
    words, keys = _drop_restarts(*_drop_fillers(words, keys, is_reply))
    start, end = _opener_length(words, keys, is_reply), len(keys)
    if continues and 0 < start < end and keys[start - 1] in ("and", "so"):
        start -= 1
    if keys and keys[-1] in TRAILS and words[-1][-1] != "-":
        end -= next((len(ending) for ending in TRAILERS if keys[-len(ending) :] == ending), 0)
    return words[start:end], keys[start:end]


def _drop_fillers(words: list[str], keys: list[str], is_reply: bool) -> Words:
    suspects = [i for i, key in enumerate(keys) if key in MAY_BE_FILLER or words[i][-1] == "-"]
    if not suspects:
        return words, keys
    kept: list[str] = []
    kept_keys: list[str] = []
    done = 0
    for index in suspects:
        if index < done:
            continue
        kept += words[done:index]
        kept_keys += keys[done:index]
        done = index
        if is_reply and keys[index] in ASSENT and keys[index] not in kept_keys[:4]:
            continue
        done += _filler_length(words, keys, index, kept)
        if kept and done > index:
            kept[-1] = _mend_comma(kept, kept_keys, words[done - 1 : done + 2])
    return kept + words[done:], kept_keys + keys[done:]


def _drop_restarts(words: list[str], keys: list[str]) -> Words:
    pairs = set(pairwise(keys))
    if len(pairs) == len(keys) - 1 and RESTARTS.isdisjoint(pairs) and not any(starmap(eq, pairs)):
        return words, keys
    kept, kept_keys = words[:1], keys[:1]
    for word, pair in zip(words[1:], pairwise(keys), strict=True):
        key = pair[1]
        is_suspect = key in kept_keys[-LONGEST_STUTTER:] or pair in RESTARTS
        kept.append(word)
        kept_keys.append(key)
        if is_suspect and (length := _restart_length(kept_keys)):
            abandoned = slice(-2 * length, -length)
            del kept[abandoned], kept_keys[abandoned]
    return kept, kept_keys


def _filler_length(words: list[str], keys: list[str], index: int, kept: list[str]) -> int:
    word, key = words[index], keys[index]
    before = keys[index - 1] if index else ""
    if not key:
        return int(word not in ("-", "–") or not is_number(before))  # "5 - 10" is a range.
    if key in SOUNDS:
        return 1
    if key in PHRASES and word[-1] != "-":
        return _padding_length(words, keys, index)
    following = keys[index + 1] if index + 1 < len(keys) else ""
    if key == "yeah" and index and following in STARTERS:
        return int(before not in ("said", "say") and before not in CLASSES["negations"])
    if key in ASIDES and not word.startswith("ER"):
        set_off = index > 0 and words[index - 1][-1] == "," and word[-1] in MARKS
        # "I feel, um, okay" needs its last word.
        return int(set_off and bool(kept) and (key not in ASSENT or kept[-1][-1] == ","))
    # A word that breaks off and is then said whole.
    is_fact = is_number(key) or key in CLASSES["negations"]
    return int(word[-1] == "-" and not is_fact and following.startswith(key))


def _padding_length(words: list[str], keys: list[str], index: int) -> int:
    previous = keys[index - 1] if index else "^"
    for phrase, rule in PHRASES[keys[index]]:
        end = index + len(phrase)
        if keys[index:end] != phrase or previous not in rule.get("after", (previous,)):
            continue
        following = keys[end] if end < len(keys) and words[end - 1][-1] != "," else "$"
        if (
            # "Have you had any?" is not "Any?".
            ("before" not in rule or (following in rule["before"] and end + 1 < len(keys)))
            and following not in rule.get("not_before", ())
            and (previous not in rule.get("not_after", ()) or words[index - 1][-1] == ",")
        ):
            return len(phrase)
    return 0


def _mend_comma(kept: list[str], keys: list[str], ahead: list[str]) -> str:
    """The word before a filler: "left, um, knee" loses its comma, and "no, um, pain" must not.

    `ahead` is the filler's last word and the two after it.
    """
    word, key = kept[-1], keys[-1]
    if key in BINDERS or (
        key == "no" and len(keys) > 1 and keys[-2] in HAS and kept[-2][-1] != ","
    ):
        return word.rstrip(",")
    if ahead[0][-1] not in ",.…":
        return word
    if key == "no" or is_number(key):
        return word if word[-1] in MARKS else f"{word},"
    if word[-1] != "," or key in ASSENT or not CLASSES["negations"].isdisjoint(keys[-4:]):
        return word
    in_list = any(near[-1] == "," for near in kept[-3:-1] + ahead[1:])
    return word if in_list or not CLAUSE_STARTS.isdisjoint(keys_of(ahead[1:2])) else word[:-1]


def _restart_length(keys: list[str]) -> int:
    """How many of the last words begin anew what as many words before them began."""
    last, before = keys[-1], keys[-2]
    context = keys[-3] if len(keys) > 2 else ""
    if context in CLASSES["lettered"] and len(before) == 1:
        return 0
    if last == before:
        return int(last in MAY_STUTTER or last.endswith("ly"))
    if last in SUBJECTS and before in SUBJECTS:
        return int(context != "and" or before != "i")  # "My wife and I, we..."
    if last in DETERMINERS and before in DETERMINERS:
        return int(before != "a")
    # "It hurts when I walk, I walk a lot" is no stutter.
    for length in range(2 if last in MAY_STUTTER else 3, LONGEST_STUTTER + 1):
        repeat = keys[-length:]
        if repeat == keys[-2 * length : -length] and not any(map(is_number, repeat)):
            return length
    return 0


def _opener_length(words: list[str], keys: list[str], is_reply: bool) -> int:
    start = 0
    while start < len(keys) and keys[start] in OPENS and not words[start].startswith("ER"):
        if keys[start] in CLASSES["openers"]:
            if keys[start : start + 2] in (["so", "far"], ["so", "much"], ["so", "so"]):
                break
            start += 1
            continue
        end = start + opening(keys, start, LOOSE_OPENERS)
        if end == start or (is_reply and (keys[end - 1] in ASSENT or end == len(keys))):
            break
        is_set_off = end == len(keys) or words[end - 1][-1] == ","
        # "Now I take ten" tells of a change.
        if not is_set_off and (keys[end] not in STARTERS or keys[start] == "now"):
            break
        start = end
    return start
