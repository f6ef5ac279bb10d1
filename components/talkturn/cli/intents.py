"""`talkturn intents`: discover intents, or route messages with a pipeline that has them."""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

from talkturn.batch.progress import StageProgress
from talkturn.cli.intents_output import ROUTED, intents_folder, write_folder
from talkturn.cli.printing import print_jsonl, tell
from talkturn.cli.reading import add_reading_arguments
from talkturn.errors import TalkturnError
from talkturn.intents.cleaning import AUTOMATIC, PREFIXES
from talkturn.intents.component import IntentClusterer
from talkturn.intents.loading import load_clusterer
from talkturn.intents.model import CHUNK
from talkturn.intents.results import Discovery, Message, sender_role
from talkturn.intents.tables import read_messages, read_renaming
from talkturn.report.formatting import counted, number, printable
from talkturn.report.intents_tables import to_record, write_results

DISCOVERY_OPTIONS = (
    *("clusters", "method", "names", "label_column"),
    *("automatic", "prefix", "keep_automatic", "no_mask"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("table", type=Path, help="a CSV, TSV, xlsx or JSON Lines file with a message in each row")
    add("--pipeline", default="md", help="sm or md to discover intents; DIR/pipeline to route")
    add("--jsonl", action="store_true", help="print a JSON object for each row")
    add("--out", type=Path, metavar="DIR", help="write a page, tables and a pipeline that routes")
    add("--overwrite", action="store_true", help="replace the results that DIR holds")
    add_reading_arguments(parser, columns=["text", "role"], roles=False)
    add("--no-roles", action="store_true", help="treat patients' and providers' messages as one")
    group = parser.add_argument_group("discovery")
    add = group.add_argument
    add("--clusters", type=_counts, metavar="K", help="12, or patient=7,provider=5; else chosen")
    add("--method", choices=["embeddings", "lda"], help="embeddings (default), or the paper's LDA")
    add("--automatic", action="append", metavar="REGEX", help="leave out messages that start so")
    add("--prefix", action="append", metavar="TEXT", help="cut this from the start of messages")
    add("--keep-automatic", action="store_true", help="use no built-in pattern or prefix")
    add("--no-mask", action="store_true", help="let drug names and numbers form clusters")
    add = group.add_mutually_exclusive_group().add_argument
    add(
        "--names", type=Path, metavar="CSV", help="a clusters.csv with your names; equal ones merge"
    )
    add("--label-column", metavar="NAME", help="a column with the intents of some of the messages")


def run(options: argparse.Namespace) -> int:
    messages = read_messages(
        options.table,
        text_column=options.text_column,
        role_column=options.role_column,
        label_column=options.label_column,
        sheet=options.sheet,
        roles=not options.no_roles,
    )
    clusterer = load_clusterer(options.pipeline)
    routing = clusterer.model is not None
    settings = {"routing": routing, "overwrite": options.overwrite}
    output = (
        intents_folder(options.out, options.table, **settings) if options.out else nullcontext()
    )
    with output as draft:
        results, summary = (_route if routing else _discover)(clusterer, messages, options, draft)
    if options.jsonl:
        print_jsonl(map(to_record, messages, results))
    else:
        encoding = sys.stdout.encoding or "utf-8"
        print("\n".join(summary).encode(encoding, "replace").decode(encoding))
    return 0


def _discover(
    clusterer: IntentClusterer,
    messages: list[Message],
    options: argparse.Namespace,
    draft: Path | None,
) -> tuple[list[dict[str, Any]], list[str]]:
    renaming = read_renaming(options.names) if options.names else None
    automatic, prefixes = ((), ()) if options.keep_automatic else (AUTOMATIC, PREFIXES)
    with closing(StageProgress(redraw=sys.stderr.isatty())) as progress:
        discovery = clusterer.fit(
            messages,
            clusters=options.clusters or (renaming.counts if renaming else None),
            method=options.method or "embeddings",
            automatic=[*automatic, *(options.automatic or ())],
            prefixes=[*prefixes, *(options.prefix or ())],
            mask=not options.no_mask,
            names=renaming.names if renaming else None,
            progress=progress,
        )
        if renaming:
            renaming.check(discovery.clusters)
        if draft:
            write_folder(draft, discovery, clusterer, options, progress)
    if isinstance(options.clusters, int) and len(discovery.clusters) < options.clusters:
        found = counted(len(discovery.clusters), "cluster")
        tell(f"The messages differ enough for {found} only.")
    return discovery.results, _cluster_lines(discovery)


def _route(
    clusterer: IntentClusterer,
    messages: list[Message],
    options: argparse.Namespace,
    draft: Path | None,
) -> tuple[list[dict[str, Any]], list[str]]:
    if given := [name for name in DISCOVERY_OPTIONS if getattr(options, name)]:
        flag = f"--{given[0].replace('_', '-')}"
        raise TalkturnError(f"This pipeline routes to its intents. {flag} needs sm or md.")
    results: list[dict[str, Any]] = []
    with closing(StageProgress(redraw=sys.stderr.isatty())) as progress:
        for first in range(0, len(messages), CHUNK):
            results += clusterer.route(messages[first : first + CHUNK])
            progress("Routing", len(results), len(messages))
    if draft:
        write_results(draft / ROUTED, messages, results)
    return results, [*_size_lines(results), *_left_out(results)]


def _size_lines(results: Sequence[dict[str, Any]]) -> list[str]:
    sizes = Counter(result["intent"] for result in results if not result["removed"])
    return ["messages  intent", *(f"{n:8,}  {printable(name)}" for name, n in sizes.most_common())]


def _cluster_lines(discovery: Discovery) -> list[str]:
    from talkturn.intents.analysis import label_scores

    if discovery.is_labelled:  # Labels cut across clusters, so a cluster's size is no intent's.
        lines = _size_lines(discovery.results)
    else:
        lines, role = ["cluster  messages  name"], None
        for cluster in discovery.clusters:
            if cluster.role != role:
                lines.append(f"role: {(role := cluster.role) or 'not known'}")
            lines.append(f"{cluster.id:7}  {cluster.size:8,}  {printable(cluster.name)}")
    for role, scores in label_scores(discovery).items():
        lines += ["", f"precision  recall    F1  majority intent{f' ({role})' if role else ''}"]
        for score in scores:
            precision, recall, f1 = (number(value, 2) for value in score[2:])
            lines.append(f"{precision:>9}  {recall:>6}  {f1:>4}  {printable(score.intent)}")
    return [*lines, *_left_out(discovery.results)]


def _left_out(results: Sequence[dict[str, Any]]) -> list[str]:
    causes = Counter(result["removed"] for result in results if result["removed"])
    return [f"Left out as {cause}: {counted(n, 'message')}" for cause, n in sorted(causes.items())]


def _counts(text: str) -> int | dict[str, int]:
    counts = {}
    for part in text.split(","):
        word, _, count = part.strip().rpartition("=")
        role = sender_role(word)
        if not count.isdecimal() or not int(count) or (role is None and count != text):
            raise argparse.ArgumentTypeError("give a number above 0, or patient=7,provider=5")
        if role is None:
            return int(count)
        counts[role] = int(count)
    return counts
