"""How well predicted labels follow coded ones, for each role, and as lines of text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc
from spacy.training import Example

from talkturn.learning.scores import label_scores
from talkturn.report.formatting import counted, number, printable
from talkturn.transcript import get_column

HEADLINES = {"acc": "accuracy", "macro_f": "macro-F1", "kappa": "kappa"}
ALL, NO_ROLE, NO_LABEL = "all", "no role", "(none)"
RARE_TURNS = 10
CONFUSIONS = 5


class Labelled(NamedTuple):
    """A turn, or for the field "behaviour" an utterance."""

    role: str
    coded: str | None
    predicted: str | None


def labelled_rows(example: Example | tuple[Doc, Doc], field: str) -> list[Labelled]:
    predicted, coded = (example.x, example.y) if isinstance(example, Example) else example
    roles = [role or NO_ROLE for role in get_column(coded, "role")]
    if field != "behaviour":
        return list(map(Labelled, roles, get_column(coded, field), get_column(predicted, field)))
    cuts = (get_column(doc, "utterances") for doc in (coded, predicted))
    return [
        Labelled(role, utterance.get(field), _behaviour_over(utterance, guesses or ()))
        for role, utterances, guesses in zip(roles, *cuts, strict=True)
        for utterance in utterances or ()
    ]


def _behaviour_over(span: dict[str, Any], utterances: Iterable[dict[str, Any]]) -> str | None:
    """People and the pipeline may cut a turn differently, so the largest overlap counts."""

    def overlap(other: dict[str, Any]) -> int:
        start = max(span["start_char"], other["start_char"])
        return min(span["end_char"], other["end_char"]) - start

    return max(utterances, key=overlap, default={}).get("behaviour")


def role_scores(
    examples: Iterable[Example | tuple[Doc, Doc]], field: str
) -> dict[str, dict[str, Any]]:
    """`label_scores` for each role, and for "all" where there are several.

    Each also has `n`, its commonest `confusions`, and a `baseline`: the scores of always giving
    the commonest label of the speaker's role, which takes no reading.
    """
    rows = [row for example in examples for row in labelled_rows(example, field) if row.coded]
    groups = by_role(rows)
    commonest = {
        role: Counter(row.coded for row in group).most_common(1)[0][0]
        for role, group in groups.items()
    }
    scores = {}
    for role, group in groups.items():
        pairs = [(str(row.coded), row.predicted) for row in group]
        baseline = label_scores([(str(row.coded), commonest[row.role]) for row in group])
        wrong = Counter(pair for pair in pairs if pair[0] != pair[1]).most_common(CONFUSIONS)
        scores[role] = label_scores(pairs) | {
            "n": len(group),
            "baseline": {name: baseline[name] for name in HEADLINES},
            "confusions": [{"coded": c, "predicted": p, "n": n} for (c, p), n in wrong],
        }
    return scores


def by_role(rows: Sequence[Labelled]) -> dict[str, list[Labelled]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.role].append(row)
    return dict(sorted(groups.items())) | ({ALL: list(rows)} if len(groups) > 1 else {})


def detailed_roles(scores: Mapping[str, Any], field: str) -> list[str]:
    """Each role has its own codes, but they share their topics."""
    if field == "topic" and ALL in scores:
        return [ALL]
    return [role for role in scores if role != ALL]


def role_lines(scores: Mapping[str, Mapping[str, Any]], field: str) -> Iterator[str]:
    """`scores` are those of `role_scores`."""
    unit = "utterance" if field == "behaviour" else "turn"
    for role in detailed_roles(scores, field):
        own = scores[role]
        headline, *table = score_lines(own, unit=unit)
        yield f"\n{role.capitalize()}, {counted(own['n'], unit)}: {headline}"
        yield f"Always giving the role's commonest label: {_headline(own['baseline'])}"
        yield from table
        for each in own["confusions"]:
            taken = f"{each['coded']} taken for {each['predicted'] or NO_LABEL}"
            yield printable(f"{taken}: {counted(each['n'], unit)}")
    yield ""


def score_lines(scores: Mapping[str, Any], *, unit: str = "turn") -> Iterator[str]:
    """`scores` are those of `learning.scores.label_scores`."""
    yield _headline(scores)
    per_label = {printable(label): each for label, each in scores["per_type"].items()}
    width = max(map(len, ["label", *per_label]))
    yield f"\n{'label':<{width}}{unit + 's':>12}{'precision':>11}{'recall':>11}{'F1':>11}"
    for label, each in sorted(per_label.items(), key=lambda item: -item[1]["n"]):
        figures = "".join(f"{number(each[name], 2):>11}" for name in "prf")
        remark = f"  too few {unit}s to judge" if each["n"] < RARE_TURNS else ""
        yield f"{label:<{width}}{each['n']:>12}{figures}{remark}"
    yield ""


def _headline(scores: Mapping[str, Any]) -> str:
    return ", ".join(f"{title} {number(scores[name], 3)}" for name, title in HEADLINES.items())
