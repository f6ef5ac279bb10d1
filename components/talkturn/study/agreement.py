"""How well coders agree, with 95% intervals from resampling whole conversations."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from talkturn.errors import TalkturnError
from talkturn.mi.codebook import Codebook, choose_codebook
from talkturn.readers.tables import cell_text
from talkturn.study import agreement_statistics as stats
from talkturn.study.agreement_scores import score_agreement
from talkturn.transcript import CLINICIAN, PATIENT


def measure_agreement(
    ratings: Mapping[str, Sequence[str | None]],
    conversations: Sequence[Hashable],
    *,
    roles: Sequence[str | None] | None = None,
    against: str | None = None,
    codebook: str | Path | Codebook | None = None,
    resamples: int = 2000,
    seed: int = 0,
) -> dict[str, Any]:
    """Compare raters, each with a code or None for every turn; `conversations` has their ids.

    Every rater is compared with every other, or else only with the rater `against`, such as a
    model. `roles` adds figures for each role: kappa over all turns gets credit for merely
    knowing who spoke.
    """
    names = list(ratings)
    if len(names) < 2 or (against is not None and against not in names):
        raise TalkturnError("Agreement needs two raters or more, with `against` among them.")
    # Lists, so that arrays and DataFrame columns are taken too.
    conversations = list(conversations)
    roles = [None] * len(conversations) if roles is None else list(roles)
    if any(len(column) != len(conversations) for column in (*ratings.values(), roles)):
        raise TalkturnError("Every rater needs a code, or None, for every turn.")
    codes = [[cell_text(code) for code in ratings[name]] for name in names]
    labels = sorted({code for row in codes for code in row if code})
    numbers = {label: number for number, label in enumerate(labels)}
    coded = np.array([[numbers.get(code, -1) for code in row] for row in codes])
    pairs = list(combinations(range(len(names)), 2))
    if against is not None:
        pairs = [(one, names.index(against)) for one, name in enumerate(names) if name != against]
    shared = np.any([(coded[list(pair)] >= 0).all(axis=0) for pair in pairs], axis=0)
    if not shared.any():
        raise TalkturnError("No turn has a code from two raters, so there is nothing to compare.")
    ids: dict[Hashable, int] = {}
    groups = np.array([ids.setdefault(conversations[i], len(ids)) for i in np.flatnonzero(shared)])
    weights = stats.resample_weights(len(ids), resamples=resamples, seed=seed)
    coded, spoke = coded[:, shared], np.array(roles, dtype=str)[shared]
    subsets = {"all": np.full(len(groups), True)} | {r: spoke == r for r in (CLINICIAN, PATIENT)}
    comparison = _Comparison(names, labels, pairs, weights, everyone=against is None)
    book = choose_codebook(codebook, labels)
    panels = [list(range(len(names)))] if against is None else [list(pair) for pair in pairs]
    return {
        "raters": names,
        "against": against,
        "turns_left_out": int((~shared).sum()),
        "by_role": {
            name: comparison.of_turns(coded[:, keep], groups[keep])
            for name, keep in subsets.items()
            if keep.any()
        },
        **comparison.of_codes(coded, groups, spoke),
        "icc": score_agreement(coded, groups, labels, panels, weights, book),
    }


class _Comparison:
    """`coded` is raters by turns, with -1 for no code; `groups` numbers the conversations."""

    def __init__(
        self,
        names: list[str],
        labels: list[str],
        pairs: list[tuple[int, int]],
        weights: np.ndarray,
        *,
        everyone: bool,
    ) -> None:
        self.names, self.labels, self.pairs, self.weights = names, labels, pairs, weights
        self.everyone = everyone

    def _margins(self, first: np.ndarray, second: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """The diagonal and the two margins of each resample's confusion matrix."""
        shape, same = (self.weights.shape[1], len(self.labels)), first == second
        counted = [(groups[same], first[same]), (groups, first), (groups, second)]
        return np.array([self.weights @ stats.count_by(*pair, shape) for pair in counted])

    def of_turns(self, coded: np.ndarray, groups: np.ndarray) -> dict[str, Any]:
        pairs, figures = [], []
        for one, other in self.pairs:
            both = (coded[one] >= 0) & (coded[other] >= 0)
            if not both.any():
                continue
            agreed, first, second = self._margins(
                coded[one, both], coded[other, both], groups[both]
            )
            figure = {
                "agreement": stats.divide(agreed.sum(axis=1), first.sum(axis=1)),
                "cohen_kappa": stats.cohen_kappa(agreed, first, second),
                "macro_f1": stats.defined_mean(stats.divide(2 * agreed, first + second), axis=1),
            }
            figures.append(figure)
            pair = {"raters": [self.names[one], self.names[other]], "turns": int(both.sum())}
            pairs.append(pair | _estimates(figure, groups[both]))
        means = {name: stats.defined_mean(np.array([f[name] for f in figures])) for name in figure}
        means["fleiss_kappa"] = np.array([np.nan])
        if self.everyone or len(self.names) == 2:
            turns = np.nonzero(coded >= 0)[1]
            votes = stats.count_by(turns, coded[coded >= 0], (len(groups), len(self.labels)))
            means["fleiss_kappa"] = stats.fleiss_kappa(votes, groups, self.weights)
        size = {"turns": len(groups), "conversations": len(set(groups.tolist()))}
        return {**size, **_estimates(means, groups), "pairs": pairs}

    def of_codes(self, coded: np.ndarray, groups: np.ndarray, roles: np.ndarray) -> dict[str, Any]:
        """Pooled over the pairs. Among three equals or more, each pair counts both ways."""
        pairs = self.pairs
        if self.everyone and len(pairs) > 1:
            pairs = pairs + [(other, one) for one, other in pairs]
        rows, columns = (coded[list(side)] for side in zip(*pairs, strict=True))
        both = (rows >= 0) & (columns >= 0)
        rows, columns, groups = rows[both], columns[both], np.broadcast_to(groups, both.shape)[both]
        agreed, first, second = self._margins(rows, columns, groups)
        # A patient's code competes only with the other codes of patients.
        used = np.array(
            [np.isin(range(len(self.labels)), coded[:, roles == r]) for r in set(roles)]
        )
        rivals = used.T @ used
        figures = {
            "precision": stats.divide(agreed, second),
            "recall": stats.divide(agreed, first),
            "f1": stats.divide(2 * agreed, first + second),
            "kappa": stats.code_kappas(agreed, first, second, first @ rivals),
        }
        per_code = {
            label: {"support": int(first[0, number])}
            | _estimates({name: values[:, number] for name, values in figures.items()}, groups)
            for number, label in enumerate(self.labels)
        }
        counts = stats.count_by(rows, columns, (len(self.labels), len(self.labels)))
        return {
            "per_code": per_code,
            "confusion": {"labels": self.labels, "counts": counts.tolist()},
        }


def _estimates(figures: dict[str, np.ndarray], groups: np.ndarray) -> dict[str, Any]:
    conversations = int(np.count_nonzero(np.bincount(groups)))
    return {name: stats.estimate(values, conversations) for name, values in figures.items()}
