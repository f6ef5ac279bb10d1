"""Score a pipeline's forecast of change talk, and its live use, on AnnoMI's test split."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numpy as np
import srsly
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import label_binarize
from spacy.language import Language
from spacy.tokens import Doc

import talkturn
from corpus.evaluate.intervals import resampled
from talkturn.features import find_featurizer
from talkturn.learning.examples import conversation_of, make_corpus, stripped_copy
from talkturn.mi.coded import CodedConversation
from talkturn.mi.forecast.component import Outcome
from talkturn.mi.forecast.scores import outcomes_of, score_forecasts
from talkturn.mi.live import LiveConversation
from talkturn.transcript import get_column, make_doc


def score_forecast(outcomes: list[np.ndarray], forecasts: list[Any]) -> dict[str, Any]:
    rows = [np.array(pair, dtype=float) for pair in zip(outcomes, forecasts, strict=True)]
    known = np.hstack(outcomes)[~np.isnan(np.hstack(outcomes))]
    return {
        "turns": len(known),
        "change_talk_share": known.mean(),
        **score_forecasts(*np.hstack(rows)),
        "auc": resampled(rows, lambda sample: score_forecasts(*np.hstack(sample))["auc"]),
    }


def baseline(
    inputs: Callable[[Doc], np.ndarray], lags: int, train: list[Doc], test: list[Doc]
) -> list[Any]:
    """Logistic regression on the inputs of the last few turns."""

    def recent(doc: Doc) -> np.ndarray:
        rows = inputs(doc)
        return np.hstack([np.pad(rows, ((by, 0), (0, 0)))[: len(rows)] for by in range(lags)])

    outcomes = np.hstack([outcomes_of(doc) for doc in train])
    rows, known = np.vstack([recent(doc) for doc in train]), ~np.isnan(outcomes)
    model = LogisticRegression(max_iter=1000).fit(rows[known], outcomes[known])
    return [model.predict_proba(recent(doc))[:, 1] for doc in test]


def forecasts(nlp: Language, pairs: list[tuple[Doc, Doc]], train: list[Doc]) -> dict[str, Any]:
    from_codes = cast(Outcome, nlp.get_pipe("talkturn_outcome")).forecast_from_codes
    test, featurizer = [reference for _, reference in pairs], find_featurizer(nlp)
    gold = [CodedConversation.from_doc(reference) for reference in test]
    labels = sorted({code for doc in train for code in get_column(doc, "code")})
    stripped = nlp.pipe(make_doc(nlp, stripped_copy(conversation_of(doc))) for doc in test)
    found = {
        "baseline_2_turns": baseline(
            lambda doc: featurizer.featurize(doc).embeddings, 2, train, test
        ),
        "baseline_10_codes": baseline(
            lambda doc: label_binarize(get_column(doc, "code"), classes=labels), 10, train, test
        ),
        "from_text": [get_column(doc, "change_talk_next") for doc, _ in pairs],
        "from_stripped_text": [get_column(doc, "change_talk_next") for doc in stripped],
        "from_codes": [from_codes(each.codes) for each in gold],
        "from_codes_and_subcodes": [from_codes(each.codes, each.subcodes) for each in gold],
    }
    outcomes = [outcomes_of(reference) for _, reference in pairs]
    return {name: score_forecast(outcomes, values) for name, values in found.items()}


def live(nlp: Language, pairs: list[tuple[Doc, Doc]]) -> dict[str, Any]:
    """The codes' accuracy a turn at a time and with the whole transcript, and the time a turn."""
    conversation, milliseconds, right = LiveConversation(nlp), [], []
    for doc, reference in pairs:
        conversation.reset()
        columns = (get_column(doc, name) for name in ("speaker", "text", "code"))
        for speaker, text, code, gold in zip(*columns, get_column(reference, "code"), strict=True):
            started = time.process_time()
            turn = conversation.add(speaker, text)
            milliseconds.append(1000 * (time.process_time() - started))
            right.append([turn.code == gold, code == gold])
    return {
        "accuracy": dict(zip(("live", "whole"), np.mean(right, axis=0).tolist(), strict=True)),
        "cpu_ms": {"median": np.median(milliseconds), "slowest": max(milliseconds)},
    }


def main(pipeline: str, data: Path, out: Path) -> None:
    nlp = talkturn.load(pipeline)

    def coded(*splits: str) -> list[Doc]:
        references = (example.reference for example in make_corpus(str(data), list(splits))(nlp))
        return [doc for doc in references if any(get_column(doc, "code"))]

    pairs = [(nlp(make_doc(nlp, conversation_of(doc))), doc) for doc in coded("test")]
    result = {"forecast": forecasts(nlp, pairs, coded("train", "dev"))}
    if nlp.has_pipe("talkturn_mi_coder"):
        result["live"] = live(nlp, pairs)
    out.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(out, result)
    print(f"Wrote {out}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline", help="one that was not trained on the test split")
    for argument in ("data", "out"):
        parser.add_argument(argument, type=Path)
    main(**vars(parser.parse_args()))
