"""`talkturn fidelity`: a row of MI scores for each conversation."""

import argparse
from pathlib import Path
from typing import Any

from talkturn.cli import coded_input
from talkturn.cli.printing import exit_status, print_jsonl, print_table
from talkturn.errors import TalkturnError
from talkturn.mi.codebook import BUILT_IN
from talkturn.mi.scores import DEFINITIONS
from talkturn.mi.table import fidelity_row
from talkturn.report.formatting import MISSING, number, percent, printable

HEADER = ("R:Q", "grade", "%complex", "grade", "%open", "%change", "MICO", "MIIN", "words", "time")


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
    parser.add_argument("--out", type=Path, metavar="FILE.csv", help="write every score")
    parser.add_argument("--jsonl", action="store_true", help="print an object per conversation")


def run(options: argparse.Namespace) -> int:
    coded_input.check_outputs(options, options.out)
    conversations, codebook, failed = coded_input.coded_conversations(options)
    if not any(any(codebook.find_all(each.codes)) for each in conversations):
        raise TalkturnError(
            f"No turn has a known code. Give --codebook: {', '.join(BUILT_IN)}, or your own table."
        )
    settings = {"definition": options.mi_consistent, "counselling": options.counselling}
    scores = [each.fidelity(codebook=codebook, **settings) for each in conversations]
    scored = list(zip(conversations, scores, strict=True))
    has_raters = any(each.rater for each in conversations)
    rows = [
        {"conversation_id": each.id, **({"rater": each.rater} if has_raters else {})}
        | fidelity_row(mi)
        for each, mi in scored
    ]
    if options.out:
        coded_input.write_rows(options.out, rows)
    if options.jsonl:
        print_jsonl({"id": c.id, "rater": c.rater, "mi": mi} for c, mi in scored)
        return exit_status(failed)
    names = ["conversation_id", "rater"][: 1 + has_raters]
    lines = ([*(row[name] or MISSING for name in names), *_cells(row)] for row in rows)
    print_table([*names, *HEADER], lines, names=len(names))
    print("\nR:Q is reflections to questions. Words and time are the clinician's share.")
    definition = scores[0]["mi_consistent_definition"]
    print(f"MICO is MI-consistent turns, {definition}. Codebook: {printable(codebook.name)}.")
    print("\n".join(dict.fromkeys(mi["grade_note"] for mi in scores)))
    return exit_status(failed)


def _cells(row: dict[str, Any]) -> list[str]:
    return [
        number(row["reflection_to_question"], 2),
        row["reflection_to_question_grade"] or MISSING,
        number(row["percent_complex_reflections"]),
        row["percent_complex_reflections_grade"] or MISSING,
        number(row["percent_open_questions"]),
        number(row["percent_change_talk"]),
        number(row["mi_consistent"]),
        number(row["mi_inconsistent"]),
        percent(row["clinician_word_share"]),
        percent(row["clinician_time_share"]),
    ]
