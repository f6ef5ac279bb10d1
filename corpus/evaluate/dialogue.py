"""Scores the dialogue layer on one corpus, with models that were trained without that corpus.

python -m corpus.evaluate.dialogue ASSETS [--hold-out primock57]
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path

import numpy as np

from corpus.prepare import punctuation, replies
from corpus.prepare.mi_utterances import utterance_labels
from corpus.sources import annomi
from talkturn.dialogue import NOTHING, Dialogue, Exchange, read_turns
from talkturn.dialogue.cutting import cut_sentences
from talkturn.dialogue.polarity import PolarityModel
from talkturn.dialogue.punctuation import Punctuator
from talkturn.threads import one_blas_thread
from talkturn.transcript import Conversation


def strip(text: str) -> str:
    """Lower case, with a space for each mark, so that every word stays where it was."""
    return re.sub(r"[.,?!;:…\"]|(?<!\w)-|-(?!\w)", " ", text.lower())


def f1(counts: Counter[tuple[bool, bool]]) -> float:
    hits = 2 * counts[True, True]
    return round(hits / max(hits + counts[True, False] + counts[False, True], 1), 3)


def score_punctuation(talks: Iterable[Conversation], punctuator: Punctuator) -> dict[str, float]:
    inner: Counter[tuple[bool, bool]] = Counter()
    turn_ends: Counter[tuple[bool, bool]] = Counter()
    questions: Counter[tuple[bool, bool]] = Counter()
    for talk in filter(punctuation.is_punctuated, talks):
        written = read_turns((turn.speaker, turn.text) for turn in talk.turns)
        words = read_turns((turn.speaker, strip(turn.text)) for turn in talk.turns).words
        found = cut_sentences(words, punctuator=punctuator)
        # Both readings are compared at the words that they share.
        places = [(each.turns << 20 | each.starts) for each in (written.words, words)]
        spoken = places[0][written.words.is_word]
        _, ours, theirs = np.intersect1d(places[1], spoken, return_indices=True)
        opens, asks = punctuation.targets(written)[theirs].T
        is_first = np.diff(words.turns[ours], prepend=-1) != 0
        cut = np.isin(ours, found.firsts)
        inner.update(zip(opens[~is_first].tolist(), cut[~is_first].tolist(), strict=True))
        turn_ends[True, True] += int(is_first.sum())
        # A sentence is judged at its middle word.
        middles = (np.flatnonzero(opens) + np.append(np.flatnonzero(opens)[1:], len(opens))) // 2
        asked = [found.is_question[found.of_word(word)] for word in ours[middles].tolist()]
        questions.update(zip(asks[middles].tolist(), asked, strict=True))
    return {
        "sentence ends: F1": f1(inner + turn_ends),
        "sentence ends inside turns: F1": f1(inner),
        "questions: F1": f1(questions),
    }


def score_utterances(
    talks: Iterable[Conversation], rewrite: Callable[[str], str]
) -> dict[str, float]:
    """Places are counted in words that are no fillers, so "Okay." may go to either side of a cut.

    Neighbours with one code may share a labelled range, so a cut inside a range is not wrong.
    """
    changes, cuts, ranges = [], 0, 0
    for talk in talks:
        if not (labels := utterance_labels(talk)):
            continue
        dialogue = read_turns((turn.speaker, rewrite(turn.text)) for turn in talk.turns)
        words, utterances = dialogue.words, dialogue.utterances
        before = np.append(0, np.cumsum(words.is_said & ~words.are("filler", "yes_or_no")))
        for turn, labelled in enumerate(labels):
            spans = [words.between(turn, each["start_char"], each["end_char"]) for each in labelled]
            said = [
                (before[span.start], each["behaviour"])
                for span, each in zip(spans, labelled, strict=True)
                if before[span.stop] > before[span.start]
            ]
            found = {before[utterances.first_words[index]] for index in utterances.of_turn(turn)}
            changes += [at in found for (_, last), (at, code) in pairwise(said) if code != last]
            cuts, ranges = cuts + len(found) * bool(said), ranges + len(said)
    return {
        "changes of behaviour": len(changes),
        "cut there": round(float(np.mean(changes)), 3),
        "utterances for each range": round(cuts / ranges, 2),
    }


def link(dialogue: Dialogue, label: replies.Label) -> tuple[Exchange | None, str]:
    """The exchange that a labelled reply was put in, and what it was taken to say."""
    exchange = replies.exchange_of(dialogue, label)
    if not exchange or exchange.reply is None:
        return exchange, NOTHING
    is_seen = dialogue.utterances.turns[exchange.corrected or exchange.reply] <= label["reply"][-1]
    return exchange, exchange.polarity if is_seen else NOTHING


def score_replies(
    labelled: Iterable[tuple[Dialogue, list[replies.Label]]], model: PolarityModel
) -> dict[str, float]:
    """A reply that says nothing and is linked to no question is left out of the links."""
    scores: dict[str, list[bool]] = {}
    for dialogue, labels in labelled:
        dialogue.exchanges = dialogue.pair(model)
        for label in labels:
            if not label["questions"]:
                continue
            exchange, polarity = link(dialogue, label)
            found = {"polarity": polarity == label["polarity"]}
            found["read as a plain yes or no"] = is_plain = bool(
                exchange and exchange.is_plain and polarity != NOTHING
            )
            if is_plain:
                found["polarity of those"] = found["polarity"]
            if label["polarity"] in ("yes", "no"):
                found["yes or no reversed"] = {polarity, label["polarity"]} == {"yes", "no"}
            if exchange or label["polarity"] != NOTHING:
                found["right question"] = replies.is_right_question(dialogue, exchange, label)
                if label["candidates"] > 1:
                    found["right question, of several"] = found["right question"]
            for name, value in found.items():
                scores.setdefault(name, []).append(value)
    means = {name: round(float(np.mean(values)), 3) for name, values in scores.items()}
    return {"replies": len(scores["polarity"]), **means}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("--hold-out", choices=punctuation.CORPORA, default="primock57")
    options = parser.parse_args()
    held_out = [
        record.conversation for record in punctuation.CORPORA[options.hold_out](options.assets)
    ]
    with one_blas_thread():
        others = punctuation.conversations(options.assets, options.hold_out)
        results = score_punctuation(held_out, punctuation.train(list(others)))
    read = replies.labelled(options.assets)
    if options.hold_out in read:
        test = read.pop(options.hold_out)
        results |= score_replies(
            test, replies.train(pair for each in read.values() for pair in each)
        )
    sessions = [each.conversation for each in annomi(options.assets) if each.split == "test"]
    utterances = {
        "AnnoMI's utterances, as written": score_utterances(sessions, str),
        "AnnoMI's utterances, stripped": score_utterances(sessions, strip),
    }
    print(json.dumps(results | utterances, indent=1))
