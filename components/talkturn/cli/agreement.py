"""`talkturn agreement`: people against each other, or a model against people."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from talkturn.cli import coded_input
from talkturn.cli.agreement_view import print_agreement
from talkturn.cli.printing import tell, tell_replaced
from talkturn.cli.reading import reading_options
from talkturn.errors import InputError, TalkturnError
from talkturn.mi.codebook import code_key, load_codebook
from talkturn.mi.coded import CodedConversation
from talkturn.mi.coded_tables import tidy
from talkturn.report.files import write_text
from talkturn.report.records import to_json
from talkturn.study.agreement import measure_agreement
from talkturn.study.agreement_tables import line_up, read_raters
from talkturn.study.scale_tables import Scale, ScaleTables, as_number
from talkturn.study.scales import measure_scale_agreement
from talkturn.transcript import Conversation, Turn, make_doc

MODEL = "talkturn"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    coded_input.add_coded_arguments(parser, pipeline_help="set this model against the people")
    coded_input.add_level_argument(parser)
    parser.add_argument(
        "--columns", nargs="+", default=[], metavar="NAME", help="a column for each rater"
    )
    parser.add_argument("--against", metavar="RATER", help="compare the others with this one only")
    parser.add_argument("--label", choices=("code", "topic", "behaviour"), default="code")
    parser.add_argument(
        "--scale",
        nargs="*",
        metavar="COLUMN",
        help="the ratings are points on a scale, in these columns or in all that hold numbers",
    )
    parser.add_argument("--out", type=Path, metavar="FILE.json", help="write every figure")
    parser.add_argument("--json", "--jsonl", action="store_true", help="print every figure")


def run(options: argparse.Namespace) -> int:
    coded_input.check_outputs(options, options.out, suffix=".json")
    scales = _read_scales(options)
    result = _of_scales(scales, options.against) if scales else _of_codes(options)
    if options.out:
        write_text(options.out, to_json(result) + "\n", overwrite=options.overwrite)
    if options.json:
        print(to_json(result))
    else:
        print_agreement(result)
    return 0


def _read_scales(options: argparse.Namespace) -> dict[str, Scale]:
    """Numbers are on a scale if the user says so, or if each row rates a whole conversation."""
    is_asked = options.scale is not None
    if not is_asked and (options.level or options.codebook or options.pipeline):
        return {}
    try:
        tables = ScaleTables(
            options.paths,
            columns=options.columns,
            scales=options.scale or options.code_columns,
            conversation_column=options.conversation_column,
            sheet=options.sheet,
        )
        scales = tables.read() if is_asked or not tables.are_of_turns() else {}
    except InputError:
        if is_asked:
            raise
        return {}  # They are codes, and their reader names any fault.
    if is_asked and not scales:
        raise TalkturnError(
            "No scale has two raters. Give a table for each, or a column 'rater', or name their "
            "--columns."
        )
    return scales


def _of_scales(scales: dict[str, Scale], against: str | None) -> dict[str, Any]:
    found = {name: measure_scale_agreement(*each, against=against) for name, each in scales.items()}
    raters = list({rater: None for each in found.values() for rater in each["raters"]})
    return {"raters": raters, "against": against, "scales": found}


def _of_codes(options: argparse.Namespace) -> dict[str, Any]:
    coded = read_raters(
        options.paths,
        columns=options.columns,
        code_columns=options.code_columns,
        label=options.label,
        on_replaced=tell_replaced,
        **reading_options(options),
    )
    level, against = options.level or "code", options.against
    codebook = tidy(coded, options.codebook)
    for each in coded:
        each.own_scheme |= options.label == "topic"  # Codebooks are of MI codes.
    coded_input.report_unknown_codes(coded, codebook)
    if options.pipeline:
        predicted = list(_predict(coded, options.pipeline, options.label, level))
        against = against or MODEL
        if not options.level and options.label != "topic" and _other_scheme(coded, predicted):
            level = "group"
            tell(f"Your codes are compared as the groups of '{codebook.name}'.")
        own_scheme = coded[0].own_scheme
        coded += predicted
        tidy(coded, codebook)
        for each in coded:
            each.own_scheme = own_scheme or each.rater == MODEL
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
        codebook=None if level in ("group", "consistency") else codebook,
    )
    result = measure(ratings, against=against)
    others = {rater: codes for rater, codes in ratings.items() if rater != against}
    if against and any(sum(map(bool, codes)) > 1 for codes in zip(*others.values(), strict=True)):
        result["among_the_others"] = measure(others)
    if not options.level and all(as_number(c) is not None for c in result["confusion"]["labels"]):
        numbers = {who: [as_number(code or "") for code in codes] for who, codes in ratings.items()}
        result["scales"] = _of_scales({"rating": Scale(numbers, conversations)}, against)["scales"]
    return result


def _predict(
    coded: list[CodedConversation], name: str, label: str, level: str
) -> Iterator[CodedConversation]:
    nlp = coded_input.load_mi_pipeline(name)
    fullest = {each.id: each for each in sorted(coded, key=lambda each: sum(map(bool, each.texts)))}
    if not any(any(each.texts) for each in fullest.values()):
        raise TalkturnError("The model needs the turns' text, and this table has none.")
    behaviours = load_codebook("behaviours")
    given = [code_key(code) for each in coded for code in each.codes if code]
    # Turns' codes such as `change` are behaviours too, but `question` is none.
    are_behaviours = all(behaviours.find(code) for code in given) and not load_codebook().knows(
        given
    )
    by_behaviour = label == "behaviour" or level == "consistency" or are_behaviours
    docs = nlp.pipe(make_doc(nlp, _spoken(each)) for each in fullest.values())
    for each, doc in zip(fullest.values(), docs, strict=True):
        found = replace(CodedConversation.from_doc(doc), rater=MODEL, numbers=each.numbers)
        if label == "topic" or by_behaviour:
            codes = (
                found.topics if label == "topic" else list(map(_longest, found.utterances or ()))
            )
            found = replace(found, codes=codes, subcodes=[None] * len(codes))
        if level == "consistency":
            found = replace(found, codes=found.labels(level, behaviours))
        # Where there is nothing to read, the model has given no rating.
        yield replace(
            found, codes=[c if t else None for c, t in zip(found.codes, each.texts, strict=True)]
        )


def _spoken(coded: CodedConversation) -> Conversation:
    turns = zip(coded.speakers, coded.texts, coded.starts, coded.ends, coded.roles, strict=True)
    return Conversation(coded.id, [Turn(*turn) for turn in turns])


def _longest(utterances: list[dict[str, Any]] | None) -> str | None:
    """A row that people gave one behaviour gets the model's for its longest utterance."""
    longest = max(utterances or (), key=lambda u: u["end_char"] - u["start_char"], default={})
    return longest.get("behaviour")


def _other_scheme(people: list[CodedConversation], model: list[CodedConversation]) -> bool:
    """Whether most of the people's codes are ones that the model never gave."""
    given = {code_key(code) for each in model for code in each.codes if code}
    shared = [code_key(code) in given for each in people for code in each.codes if code]
    return 2 * sum(shared) < len(shared)
