"""The options that say how to read the input. Every command that reads files shares them."""

import argparse
from collections.abc import Iterable
from typing import Any

from talkturn.transcript import ROLES, role_of

COLUMNS = {
    "text": "what was said",
    "speaker": "who said it",
    "role": "the speaker's role",
    "conversation": "the conversation that the row belongs to",
    "start": "when the turn starts",
    "end": "when the turn ends",
}


def add_reading_arguments(
    parser: argparse.ArgumentParser, *, columns: Iterable[str] = tuple(COLUMNS), roles: bool = True
) -> None:
    group = parser.add_argument_group("reading", "Columns with usual names need no option.")
    for name in columns:
        group.add_argument(
            f"--{name}-column", metavar="NAME", help=f"the column of {COLUMNS[name]}"
        )
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook to read")
    if roles:
        group.add_argument(
            "--role",
            "--roles",
            dest="roles",
            metavar="SPEAKER=ROLE",
            type=_speaker_roles,
            action="extend",
            default=[],
            help=f"set a speaker's role ({', '.join(ROLES)}); repeat it for each speaker",
        )


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Keyword arguments for `read` or `ReadOptions`."""
    names = [*(f"{name}_column" for name in COLUMNS), "sheet"]
    options = {name: getattr(arguments, name, None) for name in names}
    return {**options, "roles": dict(getattr(arguments, "roles", ()))}


def _speaker_roles(text: str) -> list[tuple[str, str]]:
    """`A=doctor,B=patient`. A name may hold a comma, as in `Okoro, Ada=clinician`."""
    pairs = []
    while text.strip():
        speaker, _, rest = text.partition("=")
        word, _, text = rest.partition(",")
        if not speaker.strip() or (role := role_of(word)) is None:
            raise argparse.ArgumentTypeError(f"write SPEAKER=ROLE, with one of: {', '.join(ROLES)}")
        pairs.append((speaker.strip(), role))
    return pairs
