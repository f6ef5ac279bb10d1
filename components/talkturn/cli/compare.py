"""`talkturn compare`: the groups of a study, side by side."""

import argparse
import re
from pathlib import Path

from talkturn.cli.metadata import add_metadata_arguments, read_metadata, tell_mismatches
from talkturn.cli.printing import print_jsonl, print_table, tell, tell_set_aside
from talkturn.errors import InputError, TalkturnError
from talkturn.readers.tables import name_key
from talkturn.report.comparison_page import FAMILIES, Dates, comparison_page, shown, shown_p
from talkturn.report.conversation import file_stem
from talkturn.report.files import write_text
from talkturn.report.formatting import MISSING, counted, number, printable
from talkturn.report.output_folder import output_folder
from talkturn.report.records import read_records
from talkturn.report.spreadsheet import write_table
from talkturn.study.comparison import Comparison, Row, compare_groups
from talkturn.study.sessions import Study, read_dates
from talkturn.typed_labels import listed

CLINICIANS = [
    who + end
    for who in (
        "therapist",
        "clinician",
        "counsellor",
        "counselor",
        "provider",
        "doctor",
        "trainee",
    )
    for end in ("", "_id", "_name")
]
DATE = re.compile(r"date|(session|visit|recording|interview|encounter)date|dateof(session|visit)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", metavar="RESULTS", type=Path, help="the folder that analyze --out wrote")
    add("--by", metavar="COLUMN", required=True, help="the metadata column of the groups")
    add("--reference", metavar="VALUE", help="the group that the others are compared with")
    add("--cluster", metavar="COLUMN", help="resample these whole, such as therapists or sites")
    add(
        "--measure",
        metavar="NAME",
        nargs="+",
        action="extend",
        default=[],
        help=f"test only these, by name or family ({', '.join(FAMILIES)})",
    )
    add("--date", metavar="COLUMN", help="the column of dates, for scores over time")
    add("--clinician", metavar="COLUMN", help="the column of clinicians, for scores over time")
    add_metadata_arguments(parser)
    add("--out", metavar="DIR", type=Path, help="where the table and page go (default: RESULTS)")
    add("--jsonl", "--json", action="store_true", help="print an object for each row")


def run(options: argparse.Namespace) -> int:
    if options.cluster and name_key(options.cluster) == name_key(options.by):
        raise TalkturnError("--cluster must differ from --by. It names units such as therapists.")
    metadata = read_metadata(options)
    study = Study.of(read_records(options.results), metadata)
    tell_mismatches(metadata)
    comparison = compare_groups(
        study,
        options.by,
        reference=options.reference,
        cluster=options.cluster,
        measures=options.measure,
    )
    _tell_limits(comparison)
    page = _write(comparison, _dates(comparison, options), options)
    if options.jsonl:
        print_jsonl(comparison.rows)
    else:
        _print(comparison)
    tell(f"Wrote {page.with_suffix('.csv')}. Open {page}")
    return 0


def _write(comparison: Comparison, dates: Dates | None, options: argparse.Namespace) -> Path:
    """Another choice of columns or measures has other files, so that it replaces nothing."""
    choices = [options.cluster, options.reference, *options.measure]
    name = "-".join(["compare", options.by, *filter(None, choices)])
    stem = file_stem(re.sub(r"\s+", "-", name.lower()))
    out = options.out or (options.results if options.results.is_dir() else options.results.parent)
    if out.suffix.lower() in (".csv", ".html") and not out.is_dir():
        raise InputError(out, "--out names a folder, for both the table and the page")
    with output_folder(out, stem, overwrite=True) as folder:
        table, rows = f"{stem}.csv", comparison.rows
        write_table(folder.draft / table, list(rows[0]), (row.values() for row in rows))
        write_text(folder.draft / f"{stem}.html", comparison_page(comparison, dates, table=table))
        folder.publish()
    tell_set_aside(folder.set_aside)
    return out / f"{stem}.html"


def _dates(comparison: Comparison, options: argparse.Namespace) -> Dates | None:
    study = comparison.study
    usual = (name for name in study.columns if DATE.fullmatch(name_key(name)))
    if (column := options.date or next(usual, None)) is None:
        return None
    cells = study.column(column)
    owner = options.clinician or study.find_column(CLINICIANS) or options.cluster or options.by
    try:
        dates = read_dates(cells)
    except TalkturnError as error:
        tell(f"The column '{column}' is not plotted: {error}.")
        return None
    return Dates(dates, study.column(owner), owner)


def _tell_limits(comparison: Comparison) -> None:
    study = comparison.study
    pairs = zip(study.sessions, comparison.groups, strict=True)
    if names := [session.id for session, group in pairs if not group]:
        needed = " or ".join(f"'{name}'" for name in (comparison.by, comparison.cluster) if name)
        tell(f"Left out, with no {needed}: {counted(len(names), 'conversation')} ({listed(names)})")
    if comparison.cluster:
        if all(row["p"] is None for row in comparison.rows):
            tell(f"A test needs two clusters of '{comparison.cluster}' or more in each group.")
    elif (column := study.find_column(CLINICIANS)) and name_key(column) != name_key(comparison.by):
        clinicians = list(filter(None, study.column(column)))
        if len(set(clinicians)) < len(clinicians):
            tell(
                f"Conversations that share a '{column}' are not independent: add --cluster {column}"
            )


def _print(comparison: Comparison) -> None:
    for family, (heading, unit) in FAMILIES.items():
        if rows := [row for row in comparison.rows if row["family"] == family]:
            print(f"{heading}: {unit}")
            header = ["measure", "group", "n", "mean", f"n {comparison.reference}", "mean"]
            header += ["difference", "95% interval", "effect size", "corrected p"]
            print_table(header, map(_cells, rows), names=2)
            print()
    print(printable(comparison.method))


def _cells(row: Row) -> list[str]:
    family = row["family"]
    ends = [shown(row[f"difference_{end}"], family, signed=True) for end in ("low", "high")]
    return [
        row["label"] if family == "topic_share" else row["measure"],
        row["group"],
        *(number(row["n"]), shown(row["mean"], family)),
        *(number(row["reference_n"]), shown(row["reference_mean"], family)),
        shown(row["difference"], family, signed=True),
        MISSING if row["difference_low"] is None else " to ".join(ends),
        number(row["effect_size"], 2),
        shown_p(row["p_adjusted"]),
    ]
