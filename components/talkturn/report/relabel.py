"""Putting a person's review in the place of a Doc's predicted labels."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc, Span

from talkturn.mi.coding.behaviours import TURN_CODES, turn_code
from talkturn.report.alignment import align
from talkturn.report.corrections_file import Review, ReviewedTurn
from talkturn.topics.visit import find_segments, topic_totals
from talkturn.transcript import add_notice, get_column, has_column, set_column
from talkturn.transcript.columns import probs_labels

Labels = dict[str, Any]

COLUMNS = ("topic", "topic_confidence", "code", "subcode", "code_confidence", "utterances")
# Codes that say that a turn holds nothing else.
EMPTY_CODES = ("neutral", "other")
# What a code stands for when nobody has said more: the plainest of its kinds.
PLAINEST = {
    "question": "closed_question",
    "reflection": "simple_reflection",
    "therapist_input": "give_information",
}
UNKNOWN_LABEL = "{} gives this turn a label that the pipeline does not have. Is it misspelt?"


def apply_review(doc: Doc, review: Review) -> None:
    """What was predicted is kept under `predicted`. Scores are not computed again."""
    names = (*COLUMNS, "predicted", "text", "role")
    rows = zip(*(get_column(doc, name) for name in names), strict=True)
    turns = [dict(zip(names, row, strict=True)) for row in rows]
    spellings = {label.casefold(): label for label in _known_labels(doc, turns)}
    places = align(review.texts, [turn["text"] for turn in turns])
    unmatched, unknown = defaultdict(list), []
    for place, reviewed in enumerate(review.turns):
        if not reviewed.reviewed and not any(each.reviewed for each in reviewed.utterances):
            continue
        cause: str | None = "the words have changed"
        if place in places:
            cause = _relabel(turns[places[place]], reviewed, spellings)
            typed = [*reviewed.reviewed.values(), *(each.reviewed for each in reviewed.utterances)]
            if any(label and label.casefold() not in spellings for label in typed):
                unknown.append(places[place])
        if cause:
            unmatched[cause].append(str(reviewed.number))
    for name in (*COLUMNS, "predicted"):
        if any(turn[name] is not None for turn in turns):
            set_column(doc, name, [turn[name] for turn in turns])
    behaviours = [each.get("behaviour") for turn in turns for each in turn["utterances"] or ()]
    if len(spans := doc.spans.get("utterances", ())) == len(behaviours) > 0:
        labelled = zip(spans, behaviours, strict=True)
        doc.spans["utterances"] = [Span(doc, s.start, s.end, name or "") for s, name in labelled]
    if has_column(doc, "topic"):
        doc._.segments, doc._.topics = find_segments(get_column(doc, "topic")), topic_totals(doc)
    for turn in unknown:
        add_notice(doc, UNKNOWN_LABEL.format(review.source.name), turn)
    for cause, numbers in unmatched.items():
        which = f"turn{'s' * (len(numbers) > 1)} {', '.join(numbers)} of {review.source.name}"
        add_notice(doc, f"The review of {which} could not be applied in full: {cause}.")


def _known_labels(doc: Doc, turns: list[Labels]) -> Iterable[str]:
    """A spreadsheet capitalises what is typed into it."""
    yield from TURN_CODES
    for field in ("topic", "code"):
        yield from probs_labels(doc, field) if has_column(doc, f"{field}_probs") else ()
        yield from filter(None, (turn[field] for turn in turns))


def _relabel(turn: Labels, reviewed: ReviewedTurn, spellings: dict[str, str]) -> str | None:
    """Why some of the review was left out, if it was."""
    labels = {k: spellings.get(v.casefold(), v) for k, v in reviewed.reviewed.items()}
    behaviours = {
        place: spellings.get(each.reviewed.casefold(), each.reviewed)
        for place, each in enumerate(reviewed.utterances)
        if each.reviewed
    }
    if "topic" in labels:
        _set_label(turn, "topic", labels["topic"])
    if reviewed.turn.role not in (None, turn["role"]):
        return "the speaker's role has changed" if behaviours or "code" in labels else None
    utterances = turn["utterances"] = turn["utterances"] and list(map(dict, turn["utterances"]))
    places = align(
        [each.text for each in reviewed.utterances],
        [turn["text"][each["start_char"] : each["end_char"]] for each in utterances or ()],
    )
    for place in behaviours.keys() & places.keys():
        utterance = utterances[places[place]]
        utterance.setdefault("predicted", utterance.get("behaviour"))
        _set_behaviour(utterance, behaviours[place])
    if "code" in labels:
        _set_code(turn, labels["code"])
    elif behaviours.keys() & places.keys():
        _follow_utterances(turn)
    return (
        "the turn is now cut into other utterances" if behaviours.keys() - places.keys() else None
    )


def _set_label(turn: Labels, field: str, label: str) -> None:
    turn["predicted"] = {field: turn[field]} | (turn["predicted"] or {})
    turn[field], turn[f"{field}_confidence"] = label, 1.0


def _set_behaviour(utterance: Labels, behaviour: str) -> None:
    if utterance.get("behaviour") != behaviour:
        utterance.update(behaviour=behaviour, kind=None, aim=None)
    utterance["confidence"] = 1.0


def _code_of(utterance: Labels) -> tuple[str | None, str | None]:
    return turn_code([utterance.get("behaviour")])


def _set_code(turn: Labels, code: str) -> None:
    """Scores count utterances, so those that gave the turn its wrong code take the new one."""
    old = turn["code"]
    _set_label(turn, "code", code)
    if code == old:
        return
    coded = [each for each in turn["utterances"] or () if each.get("behaviour")]
    agreeing = [each for each in coded if _code_of(each)[0] == code]
    turn["subcode"] = _code_of(agreeing[-1])[1] if agreeing else None
    if not agreeing or code in EMPTY_CODES:
        for utterance in coded:
            if _code_of(utterance)[0] == old and "predicted" not in utterance:
                utterance.update(predicted=utterance["behaviour"], follows_code=True)
                _set_behaviour(utterance, PLAINEST.get(code, code))


def _follow_utterances(turn: Labels) -> None:
    """The turn keeps its code while an utterance agrees with it."""
    behaviours = [each["behaviour"] for each in turn["utterances"] if each.get("behaviour")]
    agreeing = [each for each in behaviours if turn_code([each])[0] == turn["code"]]
    code, subcode = turn_code(behaviours if turn["code"] in EMPTY_CODES else agreeing or behaviours)
    if code and code != turn["code"]:
        _set_label(turn, "code", code)
        turn["subcode"] = subcode
    elif not any(turn["subcode"] in TURN_CODES.get(each, ("", ()))[1] for each in agreeing):
        turn["subcode"] = subcode
