"""The tables and JSON records of `talkturn intents`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from talkturn.intents.results import Discovery, Message
from talkturn.report.spreadsheet import free_names, write_table

if TYPE_CHECKING:
    from talkturn.intents.analysis import Analysis

ASSIGNMENTS, CLUSTERS = "assignments.csv", "clusters.csv"
SUBLANGUAGE, ROLE_TERMS, SCORES = "sublanguage.csv", "role_terms.csv", "scores.csv"
FILES = (ASSIGNMENTS, CLUSTERS, SUBLANGUAGE, ROLE_TERMS, SCORES)
CLUSTER_COLUMNS = ("cluster", "name", "role", "size", "terms", "exemplars", "key", "intents")
SEPARATOR = " | "


def to_record(message: Message, result: dict[str, Any]) -> dict[str, Any]:
    about = {"role": message.role, "label": message.label, "line": message.line}
    return {"text": message.text, **result, **about, "columns": message.columns}


def write_results(
    path: Path, messages: Sequence[Message], results: Sequence[dict[str, Any]]
) -> None:
    """A row for each message, then the input's other columns, so that the two can be joined."""
    header = ["line", "text", "role", *results[0]]
    header += free_names(messages[0].columns, header).values()
    rows = (
        [
            *(message.line, message.text, message.role),
            *(result | {"secondary": SEPARATOR.join(result["secondary"])}).values(),
            *message.columns.values(),
        ]
        for message, result in zip(messages, results, strict=True)
    )
    write_table(path, header, rows)


def cluster_rows(discovery: Discovery) -> list[list[Any]]:
    """With labels, a cluster is named for its commonest one, and `intents` has all it holds."""
    is_labelled = discovery.is_labelled
    return [
        [
            *(cluster.id, cluster.name, cluster.role, cluster.size),
            SEPARATOR.join(cluster.terms),
            SEPARATOR.join(shortened(text) for text in cluster.exemplars),
            cluster.key,
            SEPARATOR.join(f"{name} ({n})" for name, n in sizes.most_common() if is_labelled),
        ]
        for cluster, sizes in zip(discovery.clusters, discovery.intent_sizes, strict=True)
    ]


def shortened(text: str, length: int = 240) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[: length - 1]}…"


def write_tables(folder: Path, discovery: Discovery, analysis: "Analysis") -> None:
    """A table that does not apply, such as scores with no labels, has only its header."""
    write_results(folder / ASSIGNMENTS, discovery.messages, discovery.results)
    write_table(folder / CLUSTERS, CLUSTER_COLUMNS, cluster_rows(discovery))
    write_table(
        folder / SUBLANGUAGE,
        ("role", "intent", "feature", "messages", "chi_square", "p"),
        ((role, *feature) for role, found in analysis.features.items() for feature in found),
    )
    write_table(
        folder / ROLE_TERMS,
        ("term", "coefficient", "patient_messages", "provider_messages"),
        analysis.role_terms,
    )
    write_table(
        folder / SCORES,
        ("role", "intent", "messages", "precision", "recall", "f1"),
        ((role, *score) for role, found in analysis.scores.items() for score in found),
    )
