"""Guards on a denial of suicidal thoughts, where a wrong "denied" does the most harm."""

from collections.abc import Iterator
from dataclasses import replace

from talkturn.phq9.detector import Detector
from talkturn.phq9.evidence import Evidence, Place, whole_passage
from talkturn.phq9.items import DENIED, PRESENT, SUICIDE, UNCLEAR
from talkturn.phq9.passages import Passages
from talkturn.transcript import PATIENT

# What follows a denial overturns it at the first chance, and casts doubt on it at the second.
OVERTURNS, CASTS_DOUBT = 0.5, 0.15
_CONTRASTS = frozenset(["but", "though", "although", "except", "just", "only", "well"])
_LEADS = frozenset(["oh", "well", "god", "gosh", "goodness", "heavens", "lord", "honestly", "hmm"])
# A reply denies only if it opens in one of these ways. "Yes" answers "Can you keep safe?"
_PLAIN = """no|never|none|yes|neither|not really|not at all|not ever|not once|not anymore|not me|
not any more|not in the slightest|not that i|nothing like|nothing of|absolutely|definitely|
certainly|of course|i do|i am|i can|i have not|i have never|i would never|i could never|mm"""
# These deny less than the thoughts themselves: a plan, an act, a time, or that anyone was told.
_HEDGES = """until|unless|yet|sometimes|often|seriously|occasionally|today|right now|only when|
more than|far from|not sure|rule out|told anyone|stop|stops|guts|courage|nerve|brave|
act on|handle"""


def _phrases(listing: str) -> tuple[str, ...]:
    return tuple(f" {phrase.strip()} " for phrase in listing.split("|"))


_PLAIN_OPENINGS, _HEDGE_PHRASES = _phrases(_PLAIN), _phrases(_HEDGES)


def is_plain(words: list[str], *, is_reply: bool) -> bool:
    while len(words) > 1 and words[0] in _LEADS:
        words = words[1:]
    text = f" {' '.join(words)} "
    is_hedged = any(hedge in text for hedge in _HEDGE_PHRASES)
    is_hedged |= " no plan" in text and " thought" not in text and " think " not in text
    return not is_hedged and (not is_reply or text.startswith(_PLAIN_OPENINGS))


def _afterthoughts(
    detector: Detector, passages: Passages, row: int
) -> Iterator[tuple[float, Place]]:
    """The chance of suicidal thoughts in the rest of the passage, from each new clause on."""
    openings = {passages.sentences.first_tokens[index] for index in passages.ranges[row]}
    words = list(zip(passages.word_tokens(row).tolist(), passages.spellings(row), strict=True))
    starts = [token for token, word in words[1:-2] if word in _CONTRASTS or token in openings]
    for token in starts[:3]:
        rest = passages.from_token(row, token)
        about, said = detector.relevance(rest)[0], rest.spellings(0)
        claim = detector.claims(PATIENT, rest, [(0, SUICIDE)])[0]
        chance = float(about[SUICIDE]) * claim.get(PRESENT, 0)
        # "No, but here I am" takes something back, though it is about no item.
        is_vague = about.max() < OVERTURNS and said[0] == "but" and "i" in said
        yield max(chance, CASTS_DOUBT if is_vague else 0), whole_passage(rest, 0)


def checked(detector: Detector, passages: Passages, row: int, found: Evidence) -> list[Evidence]:
    """For a patient's passage that was not read as affirming suicidal thoughts."""
    present, rest = max(_afterthoughts(detector, passages, row), default=(0.0, found.cue))
    if present >= OVERTURNS:
        return [found, Evidence(SUICIDE, PRESENT, present, rest, found.question)]
    is_bare_reply = found.question is not None and passages.best_kind(row, SUICIDE) is None
    is_sure = present < CASTS_DOUBT and is_plain(passages.spellings(row), is_reply=is_bare_reply)
    return [found if is_sure or found.status != DENIED else replace(found, status=UNCLEAR)]
