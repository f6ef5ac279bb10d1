"""How the behaviours of utterances (MITI 4.2.1, MISC 2.5) stand to AnnoMI's codes of turns."""

from collections.abc import Iterable

# The code of a turn whose main utterance has the behaviour, and the subcodes that it may have.
# Where no model chooses, the earliest behaviour here is the main one.
TURN_CODES: dict[str, tuple[str, tuple[str, ...]]] = {
    "open_question": ("question", ("open",)),
    "closed_question": ("question", ("closed",)),
    "complex_reflection": ("reflection", ("complex",)),
    "simple_reflection": ("reflection", ("simple",)),
    "persuade": ("therapist_input", ("advice", "options", "negotiation")),
    "persuade_with_permission": ("therapist_input", ("advice", "options", "negotiation")),
    "give_information": ("therapist_input", ("information", "options", "negotiation")),
    "confront": ("therapist_input", ("advice", "information")),
    "seek_collaboration": ("question", ("closed", "open")),
    "emphasize_autonomy": ("therapist_input", ("negotiation", "options")),
    "affirm": ("other", ()),
    "other": ("other", ()),
    "change": ("change", ()),
    "sustain": ("sustain", ()),
    "neutral": ("neutral", ()),
}
# What else is said of an utterance, and of which behaviours.
DETAILS = {
    "kind": ("change", "sustain"),
    "aim": ("open_question", "closed_question", "simple_reflection", "complex_reflection"),
}


def turn_code(behaviours: Iterable[str | None]) -> tuple[str | None, str | None]:
    """A code and a subcode that agree with these behaviours. A user's own label is its own code."""
    given = [behaviour for behaviour in behaviours if behaviour]
    for behaviour, (code, subcodes) in TURN_CODES.items():
        if behaviour in given:
            return code, next(iter(subcodes), None)
    return max(given, key=given.count, default=None), None
