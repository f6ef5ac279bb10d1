"""`talkturn sequences`: which code follows which, and the forecast from codes."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from talkturn.cli import coded_input
from talkturn.cli.printing import exit_status, print_jsonl, print_table, tell
from talkturn.errors import TalkturnError
from talkturn.mi.codebook import Codebook
from talkturn.mi.coded import CodedConversation
from talkturn.mi.forecast.component import Outcome
from talkturn.mi.sequences import transition_table
from talkturn.report.formatting import MISSING, counted, number
from talkturn.transcript import CLINICIAN, PATIENT

HEADER = ("given", "next", "count", "probability", "odds ratio", "95% interval", "Yule's Q")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    coded_input.add_coded_arguments(parser, pipeline_help="code the text with this model")
    coded_input.add_level_argument(parser)
    parser.add_argument(
        "--lag", type=int, default=1, metavar="N", help="pair each code with the Nth after it"
    )
    parser.add_argument("--out", type=Path, metavar="FILE.csv", help="write every transition")
    parser.add_argument("--jsonl", action="store_true", help="print an object per transition")
    parser.add_argument(
        "--forecast",
        type=Path,
        metavar="FILE.csv",
        help="write the chance of change talk after each clinician's turn, from the table's codes",
    )


def run(options: argparse.Namespace) -> int:
    if options.forecast and options.pipeline:
        raise TalkturnError(
            "A model's codes have read later turns. To forecast from text, use talkturn analyze."
        )
    coded_input.check_outputs(options, options.out, options.forecast)
    found, codebook, failed = coded_input.coded_conversations(options)
    by_id: dict[str, CodedConversation] = {}
    for each in found:
        by_id.setdefault(each.id, each)
    conversations = list(by_id.values())
    if len(conversations) < len(found):
        tell("Where several raters coded a conversation, only the first one counts.")
    sequences = (
        zip(each.roles, each.labels(options.level or "code", codebook), strict=True)
        for each in conversations
    )
    rows = transition_table(sequences, lag=options.lag)
    if not rows:
        raise TalkturnError("No two known codes follow one another, so there is no transition.")
    if options.forecast:
        forecasts = list(_forecasts(conversations, codebook))
        coded_input.write_rows(options.forecast, forecasts, overwrite=options.overwrite)
    if options.out:
        coded_input.write_rows(options.out, rows, overwrite=options.overwrite)
    if options.jsonl:
        print_jsonl(rows)
    else:
        _print_transitions(rows, len(conversations))
    return exit_status(failed)


def _forecasts(
    conversations: list[CodedConversation], codebook: Codebook
) -> Iterator[dict[str, Any]]:
    if any(each.predicted for each in conversations):
        raise TalkturnError("These are a model's codes, which have read later turns: no forecast.")
    outcome = cast(Outcome, coded_input.load_mi_pipeline("sm").get_pipe("talkturn_outcome"))
    for each in conversations:
        probs = outcome.forecast_from_codes(each.codes, each.subcodes, codebook=codebook)
        numbers = each.numbers or range(len(probs))
        for turn, code, prob in zip(numbers, each.codes, probs, strict=True):
            yield {
                "conversation_id": each.id,
                "turn": turn,
                "code": code,
                "change_talk_next": prob,
            }


def _print_transitions(rows: list[dict[str, Any]], conversations: int) -> None:
    total = sum(row["count"] for row in rows)
    print(f"{counted(total, 'transition')} in {counted(conversations, 'conversation')}")
    pairs = dict.fromkeys((row["given_role"], row["next_role"]) for row in rows)
    for pair in sorted(pairs, key=lambda pair: pair != (CLINICIAN, PATIENT)):
        print("\n" + " then ".join(role or "unknown role" for role in pair).capitalize())
        seen = [r for r in rows if (r["given_role"], r["next_role"]) == pair and r["count"]]
        print_table(HEADER, map(_cells, seen), names=2)


def _cells(row: dict[str, Any]) -> list[str]:
    low, high = row["odds_ratio_low"], row["odds_ratio_high"]
    return [
        row["given"],
        row["next"],
        number(row["count"]),
        number(row["probability"], 3),
        number(row["odds_ratio"], 2),
        MISSING if low is None else f"{low:.2f} to {high:.2f}",
        number(row["yules_q"], 3),
    ]
