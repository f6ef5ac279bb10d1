"""The statements and symptoms that say why the patient came."""

from collections.abc import Sequence

from talkturn.dialogue import NO
from talkturn.summary.fact_lists import COMPLAINT, DECIDING, ESSENTIAL, Fact, mentions_of, stems_of
from talkturn.summary.lines import LineWriter
from talkturn.summary.parts import IDLE_STEMS
from talkturn.summary.selection import Item
from talkturn.summary.statements import Statement
from talkturn.transcript import CLINICIAN

# It is looked for among this many statements, and must be no longer than this.
OPENING, LONGEST = 10, 60
# The runner-up is added if it scores nearly as much, and both have no more than this many words.
CLOSE, BOTH = 1.5, 45
# A clinician who introduces the visit in fewer words has said all that it is for.
INTRODUCTION = 35
# What speaks for a statement: a symptom in it, the facts' complaint, "What brings you in?" just
# before it, and a clinician's "who presents with". Each later place speaks against it.
SYMPTOM, FLAGGED, ASKED, PRESENTED, LATER = 1.8, 0.5, 1.3, 3.5, 0.25


def is_presentation(writer: LineWriter, statement: Statement) -> bool:
    return "presents" in statement.cues and writer.roles[statement.turn] == CLINICIAN


def _find(
    writer: LineWriter, quotes: Sequence[Item], facts: Sequence[Fact], candidates: list[int]
) -> list[int]:
    """The best statement, and a second if that is short."""
    said, named = writer.statements.all, dict.fromkeys(candidates[:OPENING], 0.0)
    last_turn = max((said[index].turn for index in named), default=-1)
    for fact in facts:
        if (fact["kind"], fact["status"]) == ("symptom", "present") and fact["turns"][
            0
        ] <= last_turn:
            for index in named.keys() & mentions_of(fact, writer.statements):
                named[index] = max(named[index], SYMPTOM + FLAGGED * fact["complaint"])
    scores, was_asked = {}, False
    for place, (index, score) in enumerate(named.items()):
        statement = said[index]
        is_asked = "opening" in statement.question_cues
        score += ASKED * is_asked / (1 + was_asked) + PRESENTED * is_presentation(writer, statement)
        was_asked = is_asked
        denies = statement.asked and statement.exchange and statement.exchange.polarity == NO
        if score and not denies and statement.length <= LONGEST:
            worth = quotes[index].value / max(statement.length, 8)
            scores[index] = score + min(worth, 1) - LATER * place
    best = sorted(scores, key=lambda index: -scores[index])[:2]
    if len(best) == 2 and is_presentation(writer, said[best[0]]) and named[best[0]]:
        return best[:1]
    is_close = (
        len(best) == 2 and quotes[best[1]].value > 0 and scores[best[0]] - scores[best[1]] < CLOSE
    )
    return best if is_close and sum(said[index].length for index in best) <= BOTH else best[:1]


def mark_complaint(
    writer: LineWriter, quotes: Sequence[Item], facts: Sequence[Fact], candidates: list[int]
) -> list[Fact]:
    """Move its statements to the top, and give up to three symptoms for "Chief complaint".

    `candidates` are the statements that are no greeting or signpost.
    """
    statements, found = writer.statements, _find(writer, quotes, facts, candidates)
    present = [fact for fact in facts if (fact["kind"], fact["status"]) == ("symptom", "present")]
    chief = [fact for fact in present if fact["complaint"]]
    if found:
        best = statements.all[found[0]]
        is_said = is_presentation(writer, best) and best.length < INTRODUCTION
        # What comes up long after the opening is not what the visit was for.
        chief = [fact for fact in chief if not is_said and fact["turns"][0] <= best.turn + 4]
    if chief:
        others = (fact for fact in present if not fact["complaint"])
        chief += [f for f in others if set(found).intersection(mentions_of(f, statements))][:2]
    listed = IDLE_STEMS.union(*map(stems_of, chief))
    for index in found:
        quote, statement = quotes[index], statements.all[index]
        topic = writer.parts.topic(statement.said)
        if topic and not statement.question_cues.isdisjoint(("opening", "courtesy")):
            statements.set_question(statement, [])
        quote.section, quote.words = COMPLAINT, writer.words(statement)
        quote.value += ESSENTIAL if index == found[0] else DECIDING / 10
        quote.value *= not (chief and writer.has_one_patient and topic <= listed)
    # "How long has that been?" is then about the complaint, which stands above it.
    for quote, statement in zip(quotes, statements.all, strict=True):
        if statement.asked and any(statement.antecedent is statements.all[at] for at in found):
            statement.antecedent = None
            quote.words = writer.words(statement)
    return chief
