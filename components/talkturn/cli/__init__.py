"""The `talkturn` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import gc
import importlib
import os
import sys
from collections.abc import Sequence

from talkturn.about import __version__
from talkturn.errors import TalkturnError

COMMANDS = {
    "analyze": "read conversations: topics, MI codes, medications, PHQ-9 evidence, a summary",
    "compare": "compare the groups of a study, such as its arms",
    "intents": "discover what a table of messages asks for, or route new messages",
    "train": "train a pipeline on your own coded table",
    "package": "make an installable wheel of a pipeline",
    "fidelity": "score the MI fidelity of coded conversations",
    "sequences": "tabulate which code follows which",
    "agreement": "measure how well coders, or a coder and the model, agree",
}
ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000  # At Python's own 700, a run takes a twentieth longer.


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="talkturn", description="Read clinical conversations.")
    parser.add_argument("--version", action="version", version=__version__)
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, purpose in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=purpose, description=purpose)
        if arguments[:1] == [name]:  # Importing only the chosen command keeps start-up short.
            command = importlib.import_module(f"talkturn.cli.{name}")
            command.add_arguments(subparser)
    options = parser.parse_args(arguments)
    if argv is None:
        gc.freeze()  # Searching the imported modules for garbage would take 0.25 s of a short run.
        gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    try:
        return command.run(options)
    except BrokenPipeError:  # As in `talkturn analyze --jsonl | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (TalkturnError, OSError) as error:
        print(f"talkturn: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
