"""Score a pipeline's forecast and fidelity on the test split, and set it beside ten experts."""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
import srsly
from scipy.stats import pearsonr, spearmanr
from spacy.language import Language
from spacy.tokens import Doc

import talkturn
from corpus.sources import TEN_RATER_TRANSCRIPTS
from talkturn.evaluation.agreement import measure_agreement
from talkturn.evaluation.agreement_statistics import Estimate, estimate, resample_weights
from talkturn.evaluation.agreement_tables import line_up
from talkturn.learning.examples import make_corpus
from talkturn.mi.coded import CodedConversation
from talkturn.mi.coded_tables import read_coded
from talkturn.mi.forecast_scores import outcomes_of, score_forecasts
from talkturn.mi.live import LiveConversation
from talkturn.mi.outcome import Outcome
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


def forecasts(nlp: Language, pairs: list[tuple[Doc, Doc]]) -> dict[str, Any]:
    from_codes = cast(Outcome, nlp.get_pipe("talkturn_outcome")).forecast_from_codes
    gold = [CodedConversation.from_doc(reference) for _, reference in pairs]
    found = {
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
    result = {"experts": measure_agreement(**line_up(coded, "code", codebook)._asdict())}
    for model in map(CodedConversation.from_doc, docs):
        model.id, model.rater = model.id.removeprefix("annomi/"), "model"
        if model.id in TEN_RATER_TRANSCRIPTS:
            coded.append(model)
    ratings = line_up(coded, "code", codebook)._asdict()
    result["model"] = measure_agreement(**ratings, against="model")
    return {
        name: {
            **{
                role: {**part, "pairs": len(part["pairs"])}
                for role, part in found["by_role"].items()
            },
            "icc": found["icc"],
        }
        for name, found in result.items()
    }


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
    result = {
        "forecast": forecasts(nlp, pairs),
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
