"""Score a pipeline's forecast and fidelity on the test split, and set it beside ten experts."""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
import srsly
from scipy.stats import pearsonr, spearmanr
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import label_binarize
from spacy.language import Language
from spacy.tokens import Doc

import talkturn
from corpus.sources import TEN_RATER_TRANSCRIPTS
from talkturn.features import find_featurizer
from talkturn.learning.examples import make_corpus
from talkturn.learning.inputs import shift
from talkturn.mi.coded import CodedConversation
from talkturn.mi.coded_tables import read_coded
from talkturn.mi.forecast.component import Outcome
from talkturn.mi.forecast.scores import outcomes_of, score_forecasts
from talkturn.mi.live import LiveConversation
from talkturn.study.agreement import measure_agreement
from talkturn.study.agreement_statistics import Estimate, estimate, resample_weights
from talkturn.study.agreement_tables import line_up
from talkturn.transcript import get_column

COMPARED = (
    "reflection_to_question",
    "percent_complex_reflections",
    "percent_open_questions",
    "percent_change_talk",
)


def resampled(rows: Sequence[Any], statistic: Callable[[list[Any]], float | None]) -> Estimate:
    """With a 95% interval. There is a row for each conversation."""
    draws = resample_weights(len(rows), resamples=500, seed=0).astype(int)
    samples = ([row for row, n in zip(rows, draw, strict=True) for _ in range(n)] for draw in draws)
    return estimate(np.array([statistic(sample) for sample in samples], dtype=float), len(rows))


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
        return np.hstack([rows, *(shift(rows, by) for by in range(1, lags))])

    outcomes = np.hstack([outcomes_of(doc) for doc in train])
    rows, known = np.vstack([recent(doc) for doc in train]), ~np.isnan(outcomes)
    model = LogisticRegression(max_iter=1000).fit(rows[known], outcomes[known])
    return [model.predict_proba(recent(doc))[:, 1] for doc in test]


def forecasts(nlp: Language, pairs: list[tuple[Doc, Doc]], train: list[Doc]) -> dict[str, Any]:
    from_codes = cast(Outcome, nlp.get_pipe("talkturn_outcome")).forecast_from_codes
    test, featurizer = [reference for _, reference in pairs], find_featurizer(nlp)
    gold = [CodedConversation.from_doc(reference) for reference in test]
    labels = sorted({code for doc in train for code in get_column(doc, "code")})
    found = {
        "baseline_2_turns": baseline(
            lambda doc: featurizer.featurize(doc).embeddings, 2, train, test
        ),
        "baseline_10_codes": baseline(
            lambda doc: label_binarize(get_column(doc, "code"), classes=labels), 10, train, test
        ),
        "from_text": [get_column(doc, "change_talk_next") for doc, _ in pairs],
        "from_codes": [from_codes(each.codes) for each in gold],
        "from_codes_and_subcodes": [from_codes(each.codes, each.subcodes) for each in gold],
    }
    outcomes = [outcomes_of(reference) for _, reference in pairs]
    return {name: score_forecast(outcomes, values) for name, values in found.items()}


def correlations(pairs: list[tuple[Doc, Doc]]) -> dict[str, Any]:
    """Of the model's scores and the experts', over conversations that have both."""
    scores = [[CodedConversation.from_doc(doc).fidelity() for doc in pair] for pair in pairs]
    result = {}
    for name in COMPARED:
        rows = [row for row in ([mi[name] for mi in pair] for pair in scores) if None not in row]
        result[name] = {
            "conversations": len(rows),
            "pearson": resampled(rows, lambda sample: pearsonr(*np.transpose(sample))[0]),
            "spearman": spearmanr(rows)[0],
            "means": dict(zip(("model", "experts"), np.mean(rows, axis=0).tolist(), strict=True)),
        }
    return result


def ten_raters(assets: Path, docs: list[Doc]) -> dict[str, Any]:
    coded, codebook = read_coded(assets / "annomi" / "AnnoMI-full.csv")
    coded = [each for each in coded if each.id in TEN_RATER_TRANSCRIPTS]
    experts = list(coded)
    for model in map(CodedConversation.from_doc, docs):
        model.id, model.rater = model.id.removeprefix("annomi/"), "model"
        if model.id in TEN_RATER_TRANSCRIPTS:
            coded.append(model)
    result = {}
    for name, raters, against in (("experts", experts, None), ("model", coded, "model")):
        coarse, fine = (
            measure_agreement(**line_up(raters, level, codebook)._asdict(), against=against)
            for level in ("code", "subcode")
        )
        by_role = {
            role: part | {"pairs": len(part["pairs"])} for role, part in coarse["by_role"].items()
        }
        result[name] = {**by_role, "icc": {score: fine["icc"][score] for score in COMPARED}}
    return result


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


def taken_for_counselling(docs: list[Doc]) -> dict[str, list[int]]:
    """For each corpus: how many conversations were, and of how many."""
    counts: dict[str, list[int]] = {}
    for doc in docs:
        count = counts.setdefault(doc._.id.split("/")[0], [0, 0])
        count[0] += doc._.mi["counselling"]
        count[1] += 1
    return counts


def main(pipeline: str, assets: Path, data: Path, out: Path) -> None:
    nlp = talkturn.load(pipeline)
    examples = list(make_corpus(str(data), ["test"])(nlp))
    docs = list(nlp.pipe(example.predicted for example in examples))
    pairs = [
        (doc, example.reference)
        for doc, example in zip(docs, examples, strict=True)
        if any(get_column(example.reference, "code"))
    ]
    references = (example.reference for example in make_corpus(str(data), ["train", "dev"])(nlp))
    train = [doc for doc in references if any(get_column(doc, "code"))]
    result = {
        "forecast": forecasts(nlp, pairs, train),
        "fidelity": correlations(pairs),
        "live": live(nlp, pairs),
        "counselling": taken_for_counselling(docs),
        "ten_raters": ten_raters(assets, docs),
    }
    out.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(out, result)
    print(f"Wrote {out}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline", help="one that was not trained on the test split")
    for argument in ("assets", "data", "out"):
        parser.add_argument(argument, type=Path)
    main(**vars(parser.parse_args()))
