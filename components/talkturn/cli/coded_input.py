"""What the MI commands share: where the codes come from, and where the results go."""

import argparse
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language

import talkturn
from talkturn.batch.earlier_outputs import earlier_outputs
from talkturn.cli.printing import tell, tell_failures, tell_notice, tell_replaced
from talkturn.cli.reading import add_reading_arguments, reading_options
from talkturn.errors import InputError
from talkturn.mi.codebook import BUILT_IN, Codebook
from talkturn.mi.coded import LEVELS, CodedConversation
from talkturn.mi.coded_tables import read_coded, readable, tidy
from talkturn.readers import find_inputs
from talkturn.report.corrections import older_downloads
from talkturn.report.spreadsheet import write_table
from talkturn.typed_labels import reads_as_speech

NOT_NEEDED = [f"talkturn_{name}" for name in ("medications", "phq9", "facts", "summarizer")]


def add_coded_arguments(parser: argparse.ArgumentParser, *, pipeline_help: str) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="files or folders")
    parser.add_argument(
        "--code-column",
        dest="code_columns",
        action="append",
        default=[],
        metavar="NAME",
        help="the column of codes; repeat it if each role has its own",
    )
    parser.add_argument(
        "--codebook",
        metavar="NAME|FILE",
        help=f"{', '.join(BUILT_IN)}, or your own table (default: the one that fits the codes)",
    )
    parser.add_argument("--pipeline", metavar="sm|md|NAME|DIR", help=pipeline_help)
    parser.add_argument("--overwrite", action="store_true", help="replace files that exist")
    add_reading_arguments(parser)


def add_level_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--level",
        choices=LEVELS,
        help="codes as they are (default), with their subcodes, the codebook's coarse groups, or "
        "the clinician's as MI-consistent, inconsistent and other",
    )


def load_mi_pipeline(name: str) -> Language:
    return talkturn.load(name, exclude=NOT_NEEDED)


def coded_conversations(
    options: argparse.Namespace, *, skip: Iterable[Path] = ()
) -> tuple[list[CodedConversation], Codebook, int]:
    """The table's own codes or the model's, their codebook, and how many files failed."""
    found: list[InputError] = []
    skip = [*skip, *_not_to_count(options.paths)]
    reading = {"on_failure": found.append, "skip": skip, **reading_options(options)}
    if options.pipeline:
        nlp = load_mi_pipeline(options.pipeline)
        docs = (talkturn.make_doc(nlp, each) for each in readable(options.paths, **reading))
        whole = [CodedConversation.from_doc(doc) for doc in nlp.pipe(docs)]
        coded = [each.in_units(options.codebook) for each in whole]
        codebook = tidy(coded, options.codebook or (coded[0].scheme if coded else None))
    else:
        coded, codebook = read_coded(
            options.paths, code_columns=options.code_columns, codebook=options.codebook, **reading
        )
    # A table's fault comes once for each of its conversations.
    failures = list({str(failure): failure for failure in found}.values())
    if failures and not coded:
        tell_failures(failures[:-1])
        raise failures[-1]
    tell_failures(failures)
    for each in {each.id: each for each in coded}.values():
        for notice in each.notices:
            tell_notice(each.id, notice)
    report_unknown_codes(coded, codebook)
    return coded, codebook, len(failures)


def _not_to_count(paths: Sequence[Path]) -> list[Path]:
    """Results of analyze that lie in the folders, and downloads that later ones replace."""
    inputs = find_inputs(paths)
    results = earlier_outputs(inputs, given=paths)
    if len(results) == len(inputs):
        cause = (
            "these are results, whose scores are in conversations.csv and transitions.csv. "
            "Give coded tables, or transcripts with --pipeline"
        )
        raise InputError(paths[0], cause)
    tell_replaced(replaced := older_downloads(paths))
    return [*results, *replaced]


def check_outputs(options: argparse.Namespace, *paths: Path | None, suffix: str = ".csv") -> None:
    """Before any work is done. Even `--overwrite` never replaces an input."""
    taken = {path.resolve() for item in find_inputs(options.paths) for path in item.paths}
    named = (options.codebook, getattr(options, "metadata", None))
    taken |= {Path(name).resolve() for name in named if name}
    for path in filter(None, paths):
        if path.is_dir() or path.suffix.lower() != suffix:
            raise InputError(path, f"give the name of a {suffix} file to write")
        if path.resolve() in taken:
            raise InputError(path, "this file is read or written already. Choose another")
        if path.exists() and not options.overwrite:
            raise InputError(path, "this file exists. Choose another, or give --overwrite")
        taken.add(path.resolve())


def write_rows(path: Path, rows: Sequence[dict[str, Any]], *, overwrite: bool) -> None:
    write_table(path, list(rows[0]), (row.values() for row in rows), overwrite=overwrite)
    tell(f"Wrote {path}")


def report_unknown_codes(conversations: Iterable[CodedConversation], codebook: Codebook) -> None:
    unknown = Counter(
        code
        for each in conversations
        if not each.keeps_unknown_codes(codebook)
        for code, known in zip(each.codes, codebook.find_all(each.codes, each.roles), strict=True)
        if code and not known
    ).most_common()
    if unknown:
        named = [f"{code} ({n})" for code, n in unknown if _is_code_like(code, n)][:20]
        more = [f"{len(unknown) - len(named)} more"] * (len(named) < len(unknown))
        listed = ", ".join(named + more)
        tell(
            f"Left out, as not in the codebook '{codebook.name}' or not for the speaker's role: "
            f"{listed}"
        )


def _is_code_like(value: str, count: int) -> bool:
    """Anything else may be speech in the wrong column, which stays out of messages."""
    words = len(value.split())
    return words == 1 or (words <= 3 and count > 1 and not reads_as_speech(value))
