"""What an answer says of one thing that its question named."""

from typing import TYPE_CHECKING, NamedTuple

from talkturn.dialogue.exchanges import Exchange
from talkturn.dialogue.polarity import MAYBE, NO, NOTHING, PATTERNS, TAG, YES, YES_NO, read_question
from talkturn.dialogue.segments import Place
from talkturn.dialogue.words import stem

if TYPE_CHECKING:
    from talkturn.dialogue.reading import Dialogue

# How many utterances later a speaker may come back to correct an answer.
CORRECTION_REACH = 40
# Sharing one of these does not show that two phrases name one thing.
_GENERAL = """pain problem trouble issue change feel symptom notice experience recently lately thing
time day week like got get having history difficulty know think kind sort little bit bad"""


class Answer(NamedTuple):
    """`place` decides the polarity. `corrected` is an earlier answer that it took back."""

    polarity: str
    place: Place
    exchange: Exchange
    corrected: Place | None = None
    # Whether the answer names the thing again, and whether the question named others beside it.
    is_named: bool = False
    is_listed: bool = False


def _stems(dialogue: "Dialogue", span: range) -> set[str]:
    words = dialogue.words
    return {words.stems[at] for at in span if words.is_content[at]}


def _mention(
    dialogue: "Dialogue", stems: set[str], utterances: list[int]
) -> tuple[str, int] | None:
    """What the last of these utterances to name the thing says of it."""
    for index in reversed(utterances):
        for at in reversed(dialogue.utterances.words(index)):
            if dialogue.words.stems[at] in stems:
                said = dialogue.assertions.of(range(at, at + 1))
                if not (said.asked or said.supposed or said.other):
                    return NO if said.negated else MAYBE if said.hedged else YES, index
    return None


def _alternatives(dialogue: "Dialogue", exchange: Exchange, span: range) -> set[str]:
    """The stems of the other things in the list, or in the other questions."""
    words, utterances = dialogue.words, dialogue.utterances
    own = utterances.of_word(span.start)
    others: set[str] = set()
    sentence = utterances.words(own)
    breaks = [at for at in sentence if words.norms[at] in ("or", "and", ",") and at not in span]
    breaks = [at for at in breaks if not words.is_noise[at]]
    left = max((at for at in breaks if at < span.start), default=sentence.start)
    right = min((at for at in breaks if at >= span.stop), default=sentence.stop)
    if any(words.norms[at] == "or" for at in breaks) or len(breaks) > 1:
        others |= _stems(dialogue, range(sentence.start, left))
        others |= _stems(dialogue, range(right, sentence.stop))
    if own < exchange.question:
        others |= _stems(dialogue, utterances.words(exchange.question))
    return others - _stems(dialogue, range(left, right))


def answer_about(dialogue: "Dialogue", span: range) -> Answer | None:
    utterances = dialogue.utterances
    own = utterances.of_word(span.start)
    exchange = dialogue.exchange_of(own)
    if not exchange or own not in exchange.questions or exchange.reply is None or exchange.kind == TAG:
        return None
    general = set(map(stem, _GENERAL.split()))
    stems = _stems(dialogue, span)
    others = _alternatives(dialogue, exchange, span) - general - stems
    stems = stems - general or stems
    polarity, reply, corrected = exchange.polarity, exchange.reply, exchange.corrected
    answer = [index for index in exchange.answer if index >= reply][:4]
    named = _mention(dialogue, stems, answer)
    is_closed = read_question(dialogue.spoken(own)).kind == YES_NO
    if named and (others or polarity != NO or named[0] != YES or named[1] > reply):
        polarity, reply = named if is_closed or named[0] == NO else (polarity, reply)
    elif others and (picked := _mention(dialogue, others, answer)):
        only = PATTERNS["only"].search(dialogue.spoken(picked[1]))
        is_denied = dialogue.spoken(reply).startswith(("no ,", "no ."))
        polarity = NO if (only and picked[0] == YES) or is_denied else NOTHING
    elif others and polarity == YES and not dialogue.spoken(reply).count("both"):
        polarity = MAYBE
    elif own != exchange.question and not is_closed:
        polarity = NOTHING
    if (later := _correction(dialogue, exchange, stems)) and later[0] != polarity:
        corrected, (polarity, reply) = reply, later
    taken_back = None if corrected is None else utterances.place(corrected)
    return Answer(
        polarity, utterances.place(reply), exchange, taken_back, bool(named), bool(others)
    )


def _correction(
    dialogue: "Dialogue", exchange: Exchange, stems: set[str]
) -> tuple[str, int] | None:
    """As in "Actually, now you say it, the leg has been swollen"."""
    utterances, last = dialogue.utterances, exchange.answer[-1]
    speaker = dialogue.speakers[utterances.turns[last]]
    later = [
        index
        for index in range(last + 1, min(last + CORRECTION_REACH, len(utterances)))
        if dialogue.speakers[utterances.turns[index]] == speaker
        and not stems.isdisjoint(
            dialogue.words.stems[utterances.first_words[index] : utterances.end_words[index]]
        )
        and PATTERNS["retracts"].search(dialogue.spoken(index)[:40])
    ]
    return _mention(dialogue, stems, later)
