"""Turn annotations, kept on the Doc as one list per name.

A list per name is much faster to write than a value per span, and it is plain JSON, so it
survives `Doc.to_bytes` and `DocBin(store_user_data=True)`.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

from talkturn.errors import TalkturnError
from talkturn.transcript.alignment import KEY, follow_tokens, place_turns

DOC_FORMAT = 1


def start_columns(doc: Doc, offsets: list[int], texts: list[str]) -> None:
    """Each turn's text stands in the Doc's at its offset."""
    columns = {"offset": offsets, "text": texts}
    doc.user_data[KEY] = {"format": DOC_FORMAT, "columns": columns, "labels": {}}
    place_turns(doc)


def has_turns(doc: Doc) -> bool:
    return KEY in doc.user_data


def stored_columns(doc: Doc) -> dict[str, Sequence[Any]]:
    """The lists themselves, not copies."""
    if KEY not in doc.user_data:
        raise TalkturnError(
            "This Doc has no turns. Make it with a talkturn pipeline, and save it with "
            "DocBin(store_user_data=True)."
        )
    if doc.user_data[KEY]["format"] > DOC_FORMAT:
        raise TalkturnError("A newer talkturn saved this Doc. Upgrade talkturn.")
    follow_tokens(doc)
    return doc.user_data[KEY]["columns"]


def turn_count(doc: Doc) -> int:
    return len(stored_columns(doc)["first_token"])


def has_column(doc: Doc, name: str) -> bool:
    return name in stored_columns(doc)


def get_column(doc: Doc, name: str) -> list[Any]:
    """A value for each turn, None where nothing has set one."""
    return list(stored_columns(doc).get(name) or [None] * turn_count(doc))


def set_column(doc: Doc, name: str, values: Iterable[Any]) -> None:
    values, columns = list(values), stored_columns(doc)
    if len(values) != len(columns["first_token"]):
        raise ValueError(f"{len(values)} values of '{name}' for {turn_count(doc)} turns")
    columns[name] = values


def set_probs(doc: Doc, name: str, labels: Sequence[str], probs: np.ndarray) -> None:
    """Keep a turns-by-labels matrix for the column `name`."""
    set_column(doc, f"{name}_probs", probs.astype(float).round(6).tolist())
    doc.user_data[KEY]["labels"][name] = list(labels)


def probs_labels(doc: Doc, name: str) -> list[str]:
    return list(doc.user_data[KEY]["labels"][name])


def get_probs(doc: Doc, name: str) -> tuple[list[str], np.ndarray]:
    if not has_column(doc, f"{name}_probs"):
        raise TalkturnError(
            f"The turns have no '{name}' probabilities. Put the component that gives them earlier "
            "in the pipeline."
        )
    labels = probs_labels(doc, name)
    return labels, np.array(get_column(doc, f"{name}_probs")).reshape(-1, len(labels))
