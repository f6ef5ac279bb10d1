"""In a clinic, "I hurt myself" is far more often an injury than self-harm."""

from talkturn.phq9.mentions import Mention
from talkturn.phq9.passages import Passages

_INJURY = """injury injured accident fell fall slipped tripped twisted sprained lifting playing gym
sport sports exercise elbow knee ankle shoulder hip foot"""
_INTENT = """purpose deliberately intentionally thought thoughts thinking want wanted wanna urge
urges feel felt tried try trying upset angry sad depressed cope punish deserve"""
INJURY, INTENT = frozenset(_INJURY.split()), frozenset(_INTENT.split())


def is_accident(passages: Passages, mention: Mention) -> bool:
    """Whether this turn or the last speaks of an injury, and the sentence shows no intent."""
    norms, sentences = passages.words.norms, passages.dialogue.sentences
    if norms[mention.words.start] != "hurt":
        return False
    turn = passages.turns[mention.row]
    rows = [*passages.of_turn(turn - 1), *passages.of_turn(turn)]
    around = norms[passages.first_words[rows[0]] : passages.end_words[rows[-1]]]
    sentence = sentences.norms(sentences.of_word(mention.words.start))
    is_alone = len(passages.matches.get(mention[:2], ())) == 1
    has_aim = "to" in norms[max(mention.words.start - 1, 0) : mention.words.start]
    return (
        is_alone and not has_aim and INTENT.isdisjoint(sentence) and not INJURY.isdisjoint(around)
    )


def is_deliberate(passages: Passages, mention: Mention) -> bool:
    after = passages.words.norms[mention.words.stop : mention.words.stop + 2]
    return list(after) == ["on", "purpose"] or "deliberately" in after
