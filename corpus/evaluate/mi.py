"""Set a pipeline's MI scores beside AnnoMI's experts and its labels of high and low quality."""

import argparse
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from scipy.stats import pearsonr, spearmanr
from sklearn.metrics import roc_auc_score
from spacy.language import Language
from spacy.tokens import Doc

import corpus.prepare.cache_encodings  # noqa: F401
import talkturn
from corpus.evaluate.intervals import resampled
from corpus.sources import TEN_RATER_TRANSCRIPTS, read_rows
from talkturn.learning.examples import make_corpus, make_example, stripped_reference
from talkturn.learning.fitting import fit
from talkturn.mi.coded import CodedConversation
from talkturn.mi.coded_tables import read_coded
from talkturn.mi.scores import score_codes
from talkturn.study.agreement import measure_agreement
from talkturn.study.agreement_tables import line_up
from talkturn.transcript import get_column

CODER = "talkturn_mi_coder"
COMPARED = (
    *("reflection_to_question", "percent_complex_reflections", "percent_open_questions"),
    *("percent_change_talk", "percent_mi_consistent", "mi_adherent", "mi_nonadherent"),
    *("reflection", "question"),
)
Scores = dict[str, dict[str, Any]]


def concordance(rows: list[Any]) -> float:
    """Lin's coefficient, which unlike a correlation also asks for the same level."""
    pair = np.transpose(rows)
    (first, covariance), (_, second) = np.cov(pair, bias=True)
    return 2 * covariance / (first + second + (pair[0].mean() - pair[1].mean()) ** 2)


def auc(rows: list[Any]) -> float:
    pair = np.transpose(rows)
    return roc_auc_score(*pair) if 0 < pair[0].mean() < 1 else np.nan


def scores_of(docs: list[Doc]) -> Scores:
    found = {doc._.id: CodedConversation.from_doc(doc).fidelity(counselling=True) for doc in docs}
    return {name: mi | mi["counts"] for name, mi in found.items()}


def expert_scores(assets: Path) -> Scores:
    """Experts marked each behaviour that a turn holds. Of several raters, the first counts."""
    codes: dict[str, list[str]] = defaultdict(list)
    raters: dict[str, str] = {}
    quality = {}
    for row in read_rows(assets / "annomi" / "AnnoMI-full.csv"):
        name = f"annomi/{row['transcript_id']}"
        if raters.setdefault(name, row["annotator_id"]) == row["annotator_id"]:
            held = [kind for kind in ("question", "reflection") if row[f"{kind}_exists"] == "True"]
            codes[name] += [f"{kind}:{row[f'{kind}_subtype']}" for kind in held]
            codes[name].append(row["client_talk_type"])
            quality[name] = row["mi_quality"]
    found = {name: score_codes(each) for name, each in codes.items()}
    return {name: mi | mi["counts"] | {"quality": quality[name]} for name, mi in found.items()}


def follows(model: Scores, reference: Scores) -> dict[str, Any]:
    """Over the conversations in which both define the score."""
    result = {}
    for score in COMPARED:
        pairs = ((mi[score], reference[name][score]) for name, mi in model.items())
        if rows := [pair for pair in pairs if None not in pair]:
            result[score] = {
                "conversations": len(rows),
                "pearson": pearsonr(*np.transpose(rows))[0],
                "spearman": spearmanr(rows)[0],
                "concordance": resampled(rows, concordance),
                "means": np.mean(rows, axis=0).tolist(),
            }
    return result


def tells_quality(model: Scores, experts: Scores) -> dict[str, Any]:
    is_high = {name: experts[name]["quality"] == "high" for name in model}
    aucs = {
        score: resampled(
            [(is_high[n], mi[score]) for n, mi in model.items() if mi[score] is not None], auc
        )
        for score in COMPARED
    }
    good = {
        label: ["good" in mi["grades"].values() for n, mi in model.items() if is_high[n] == high]
        for label, high in (("high", True), ("low", False))
    }
    return {"auc": aucs, "graded_good": {k: [sum(v), len(v)] for k, v in good.items()}}


def validity(docs: list[Doc], references: list[Doc], experts: Scores) -> dict[str, Any]:
    model = scores_of(docs)
    return {
        "experts": follows(model, experts),
        "model_labelled_utterances": follows(model, scores_of(references)),
        "quality": tells_quality(model, experts),
    }


def ten_raters(assets: Path, docs: list[Doc]) -> dict[str, Any]:
    """The experts among themselves, and the model against each of them, on turns' codes."""
    coded, codebook = read_coded(assets / "annomi" / "AnnoMI-full.csv")
    experts = [each for each in coded if each.id in TEN_RATER_TRANSCRIPTS]
    models = list(map(CodedConversation.from_doc, docs))
    for model in models:
        model.id, model.rater = model.id.removeprefix("annomi/"), "model"
    everyone = [*experts, *(model for model in models if model.id in TEN_RATER_TRANSCRIPTS)]
    result = {}
    for name, raters, against in (("experts", experts, None), ("model", everyone, "model")):
        found = measure_agreement(**line_up(raters, "code", codebook)._asdict(), against=against)
        result[name] = {role: part["cohen_kappa"] for role, part in found["by_role"].items()}
    return result


def cross_validated(nlp: Language, data: Path, folds: int) -> list[Doc]:
    """All of AnnoMI, each video coded by a new coder that did not train on it."""
    settings = dict(nlp.get_pipe_config(CODER))
    coder: Any = nlp.replace_pipe(CODER, settings.pop("factory"), config=settings)
    public, extra = (
        [example.reference for example in make_corpus(str(data), splits)(nlp)]
        for splits in (["train", "dev", "test"], ["extra"])
    )
    sessions = [doc for doc in public if doc._.id.startswith("annomi")]
    written = [doc for doc in extra if any(get_column(doc, "utterances"))]
    return [each.predicted for each in fit(coder, sessions, folds=folds, variants=written)]


def main(pipeline: str, assets: Path, data: Path, out: Path, folds: int | None) -> None:
    nlp, experts = talkturn.load(pipeline), expert_scores(assets)
    splits = ["train", "dev", "test"] if folds else ["test"]
    every = (example.reference for example in make_corpus(str(data), splits)(nlp))
    references = [doc for doc in every if doc._.id in experts]
    if folds:
        result = {
            "cross_validated": validity(cross_validated(nlp, data, folds), references, experts)
        }
    else:
        stripped = [stripped_reference(nlp, doc) for doc in references]
        as_written, as_stripped = (
            list(nlp.pipe(make_example(nlp, doc).predicted for doc in docs))
            for docs in (references, stripped)
        )
        result = {
            "as_written": validity(as_written, references, experts),
            "stripped": validity(as_stripped, references, experts),
            "ten_raters": ten_raters(assets, as_written),
        }
    out.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(out, result)
    print(f"Wrote {out}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline", help="one that was not trained on the test split")
    for argument in ("assets", "data", "out"):
        parser.add_argument(argument, type=Path)
    parser.add_argument("--folds", type=int, help="cross-validate a new coder on all of AnnoMI")
    main(**vars(parser.parse_args()))
