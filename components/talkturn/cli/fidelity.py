"""`talkturn fidelity`: a row of MI scores for each conversation."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from talkturn.cli import coded_input
from talkturn.cli.metadata import add_metadata_arguments, read_metadata, tell_mismatches
from talkturn.cli.printing import exit_status, print_jsonl, print_table
from talkturn.errors import TalkturnError
from talkturn.mi.codebook import BUILT_IN
from talkturn.mi.scores import DEFINITIONS
from talkturn.mi.table import FIDELITY_COLUMNS, fidelity_row
from talkturn.report.formatting import MISSING, number, percent, printable
from talkturn.report.spreadsheet import free_names
from talkturn.study.metadata import constant_columns, join_metadata

# A heading, the score below it, and how that is written.
COLUMNS: tuple[tuple[str, str, Callable[[Any], str]], ...] = (
    ("R:Q", "reflection_to_question", partial(number, decimals=2)),
    ("grade", "reflection_to_question_grade", lambda grade: grade or MISSING),
    ("%complex", "percent_complex_reflections", number),
    ("grade", "percent_complex_reflections_grade", lambda grade: grade or MISSING),
    ("%open", "percent_open_questions", number),
    ("%change", "percent_change_talk", number),
    ("MICO", "mi_consistent", number),
    ("MIIN", "mi_inconsistent", number),
    ("%MICO", "percent_mi_consistent", number),
    ("words", "clinician_word_share", percent),
    ("time", "clinician_time_share", percent),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    coded_input.add_coded_arguments(parser, pipeline_help="code the text with this model")
    parser.add_argument(
        "--mi-consistent",
        choices=DEFINITIONS,
        help="broad counts open questions and reflections, narrow does not (default: narrow, "
        "unless the codebook marks no code as consistent)",
    )
    parser.add_argument(
        "--counselling",
        action=argparse.BooleanOptionalAction,
        help="say whether the conversations are counselling, and so get grades",
    )
    add_metadata_arguments(parser)
    parser.add_argument("--out", type=Path, metavar="FILE.csv", help="write every score")
    parser.add_argument("--jsonl", action="store_true", help="print an object per conversation")


def run(options: argparse.Namespace) -> int:
    coded_input.check_outputs(options, options.out)
    metadata = read_metadata(options)
    skip = [options.metadata] if metadata else []
    conversations, codebook, failed = coded_input.coded_conversations(options, skip=skip)
    if not any(any(codebook.find_all(each.codes)) for each in conversations):
        raise TalkturnError(
            f"No turn has a known code. Give --codebook: {', '.join(BUILT_IN)}, or your own table."
        )
    settings = {"definition": options.mi_consistent, "counselling": options.counselling}
    scores = [each.fidelity(codebook=codebook, **settings) for each in conversations]
    known = [
        join_metadata(constant_columns(each.columns), metadata.row(each.id) if metadata else {})
        for each in conversations
    ]
    tell_mismatches(metadata)
    scored = list(zip(conversations, scores, known, strict=True))
    own_names = dict.fromkeys(name for values in known for name in values)
    headings = free_names(own_names, ["conversation_id", "rater", *FIDELITY_COLUMNS])
    has_raters = any(each.rater for each in conversations)
    rows = [
        {"conversation_id": each.id, **({"rater": each.rater} if has_raters else {})}
        | fidelity_row(mi)
        | {heading: values.get(name) for name, heading in headings.items()}
        for each, mi, values in scored
    ]
    if options.out:
        coded_input.write_rows(options.out, rows, overwrite=options.overwrite)
    if options.jsonl:
        print_jsonl(
            {"id": each.id, "rater": each.rater, "mi": mi, "metadata": values}
            for each, mi, values in scored
        )
        return exit_status(failed)
    names = ["conversation_id", "rater"][: 1 + has_raters]
    hidden = {name for mi in scores for name in mi["unreliable"]}
    shown = [column for column in COLUMNS if column[1].removesuffix("_grade") not in hidden]
    lines = (
        [*(row[name] or MISSING for name in names), *(write(row[s]) for _, s, write in shown)]
        for row in rows
    )
    print_table([*names, *(heading for heading, *_ in shown)], lines, names=len(names))
    print("\nR:Q is reflections to questions. Words and time are the clinician's share.")
    definition = scores[0]["mi_consistent_definition"]
    print(f"MICO counts what is MI-consistent, {definition}, and MIIN what is not.")
    print(f"Codebook: {printable(codebook.name)}.")
    print("\n".join(dict.fromkeys(mi["grade_note"] for mi in scores)))
    return exit_status(failed)
