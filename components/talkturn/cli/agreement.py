"""`talkturn agreement`: people against each other, or a model against people."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from talkturn.cli import coded_input
from talkturn.cli.agreement_view import print_agreement
from talkturn.cli.printing import tell
from talkturn.cli.reading import reading_options
from talkturn.errors import TalkturnError
from talkturn.mi.codebook import code_key
from talkturn.mi.coded import CodedConversation
from talkturn.mi.coded_tables import tidy
from talkturn.report.files import write_text
from talkturn.report.records import to_json
from talkturn.study.agreement import measure_agreement
from talkturn.study.agreement_tables import line_up, read_raters
from talkturn.transcript import Conversation, Turn, make_doc

MODEL = "talkturn"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    coded_input.add_coded_arguments(parser, pipeline_help="set this model against the people")
    coded_input.add_level_argument(parser)
    parser.add_argument(
        "--columns", nargs="+", default=[], metavar="NAME", help="a column for each rater"
    )
    parser.add_argument("--against", metavar="RATER", help="compare the others with this one only")
    parser.add_argument("--label", choices=("code", "topic"), default="code")
    parser.add_argument("--out", type=Path, metavar="FILE.json", help="write every figure")
    parser.add_argument("--json", "--jsonl", action="store_true", help="print every figure")


def run(options: argparse.Namespace) -> int:
    coded_input.check_outputs(options, options.out, suffix=".json")
    coded = read_raters(
        options.paths,
        columns=options.columns,
        code_columns=options.code_columns,
        label=options.label,
        **reading_options(options),
    )
    level, against = options.level or "code", options.against
    codebook = tidy(coded, options.codebook)
    if options.pipeline:
        predicted = list(_predict(coded, options.pipeline, options.label))
        against = against or MODEL
        if not options.level and options.label == "code" and _other_scheme(coded, predicted):
            level = "group"
            tell(f"Your codes are compared as the groups of '{codebook.name}'.")
        coded += predicted
        tidy(coded, codebook)
    if level == "group":
        coded_input.report_unknown_codes([each for each in coded if each.rater != MODEL], codebook)
    ratings, conversations, roles = line_up(coded, level, codebook)
    if len(ratings) < 2:
        raise TalkturnError(
            "No conversation has two raters. Give a table for each, with the same conversation "
            "ids, or name their --columns, or give --pipeline."
        )
    measure = partial(
        measure_agreement,
        conversations=conversations,
        roles=roles,
        codebook=None if level == "group" else codebook,
    )
    result = measure(ratings, against=against)
    others = {rater: codes for rater, codes in ratings.items() if rater != against}
    if against and any(sum(map(bool, codes)) > 1 for codes in zip(*others.values(), strict=True)):
        result["among_the_others"] = measure(others)
    if options.out:
        write_text(options.out, to_json(result) + "\n")
    if options.json:
        print(to_json(result))
    else:
        print_agreement(result)
    return 0


def _predict(coded: list[CodedConversation], name: str, label: str) -> Iterator[CodedConversation]:
    nlp = coded_input.load_mi_pipeline(name)
    fullest = {each.id: each for each in sorted(coded, key=lambda each: sum(map(bool, each.texts)))}
    if not any(any(each.texts) for each in fullest.values()):
        raise TalkturnError("The model needs the turns' text, and this table has none.")
    for each in fullest.values():
        turns = zip(each.speakers, each.texts, each.starts, each.ends, each.roles, strict=True)
        doc = nlp(make_doc(nlp, Conversation(each.id, [Turn(*turn) for turn in turns])))
        found = replace(CodedConversation.from_doc(doc), rater=MODEL, numbers=each.numbers)
        if label == "topic":
            found = replace(found, codes=found.topics, subcodes=[None] * len(found.topics))
        # Where there is nothing to read, the model has given no rating.
        yield replace(
            found, codes=[c if t else None for c, t in zip(found.codes, each.texts, strict=True)]
        )


def _other_scheme(people: list[CodedConversation], model: list[CodedConversation]) -> bool:
    """Whether most of the people's codes are ones that the model never gave."""
    given = {code_key(code) for each in model for code in each.codes if code}
    shared = [code_key(code) in given for each in people for code in each.codes if code]
    return 2 * sum(shared) < len(shared)
