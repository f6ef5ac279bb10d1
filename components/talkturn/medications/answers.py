"""What a reply says about the drug that was asked about, by the rules in data/answers.txt."""

from collections.abc import Collection, Sequence

from talkturn.medications.attributes import find_attributes
from talkturn.medications.cues import read_cues, spell_out
from talkturn.medications.finder import Mention
from talkturn.medications.rules import pattern
from talkturn.medications.spans import fold

# Characters of a reply that can answer a question.
OPENING = 120


def kinds_of(text: str) -> str:
    return spell_out(read_cues(fold(text)))


def says(section: str, kinds: str) -> bool:
    return bool(pattern("answers", section, " ").search(kinds))


def insists(reply: str) -> bool:
    return bool(pattern("answers", "insists").search(_in_words(reply[:OPENING])))


def answered_status(
    drug: Mention,
    question: str,
    reply: str,
    named: Sequence[Mention],
    *,
    asked: Collection[str | None],
) -> str | None:
    """`named` has the reply's drugs, and `asked` the ingredients of the question's."""
    same = [each for each in named if each.drug.ingredient == drug.drug.ingredient]
    if cued := [each for each in same if each.verdict.cue]:
        return cued[0].verdict.status
    if says("asks again", kinds_of(question[drug.drug.end :])):
        return None
    # Once the reply turns to a drug, or to denying one, it is no longer a plain yes or no.
    denials = [m.verdict.cue[0] for m in named if m.verdict.cue and m.verdict.status == "denied"]
    opening = _in_words(reply[: min([OPENING, *denials, *(each.drug.start for each in named)])])
    if not named:
        start, end = drug.verdict.cue or (0, 0)
        return _plain_answer(drug, opening, is_negative=" NOT " in kinds_of(question[start:end]))
    chooses = len(asked) > 1 and any(each.drug.ingredient in asked for each in named)
    if chooses and _opens("only", opening):
        return drug.verdict.yes if same else drug.verdict.no
    kinds = kinds_of(opening)
    if _opens("no", kinds, " "):
        return drug.verdict.no
    return drug.verdict.yes if _opens("bare yes", kinds, " ") and (same or not chooses) else None


def _plain_answer(drug: Mention, opening: str, *, is_negative: bool) -> str | None:
    yes, no = drug.verdict.yes, drug.verdict.no
    spans = find_attributes(opening, [])
    kinds = spell_out(read_cues(opening, spans=spans))
    for status in ("allergy", "stopped"):
        if says(status, kinds):
            return status
    if no != "taking" and insists(opening):
        return yes
    if yes == "taking" and (_opens("now and then", opening) or _opens("both", opening)):
        return yes
    if _opens("no", kinds, " ") or (is_negative and _opens("agrees", opening)):
        return no
    if _opens("yes", kinds, " "):
        # "No allergy to it?" "Yes." does not report one.
        return None if is_negative and yes == "allergy" else yes
    gives_dose = spans and spans[0].label in ("DOSE", "FREQ") and spans[0].start < 15
    return "taking" if gives_dose else None


def _opens(section: str, text: str, before: str = "") -> bool:
    return bool(pattern("answers", section, before).match(text))


def _in_words(reply: str) -> str:
    """With `uh-uh` and `[nods]` spelled out, and other marks such as `[sighs]` left out."""
    reply = fold(reply)
    for section, words in (("spoken yes", "yes,"), ("spoken no", "no,"), ("mark", "")):
        reply = pattern("answers", section).sub(words, reply)
    return reply.strip()
