"""Errors that a user can act on. Their messages never quote what was said."""

import importlib
from os import PathLike
from types import ModuleType


class TalkturnError(ValueError):
    """The command line prints these without a traceback."""


class InputError(TalkturnError):
    """A file or table that cannot be used, with the cause and, where known, the line."""

    def __init__(self, source: str | PathLike[str], cause: str, line: int | None = None) -> None:
        super().__init__(str(source), cause, line)
        self.source, self.cause, self.line = str(source), cause, line

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}, line {self.line}"
        return f"{place}: {self.cause}"


def import_extra(module: str, *, extra: str) -> ModuleType:
    """Import an optional dependency, or name the command that installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise TalkturnError(
            f'This needs {module}. In your clone of talkturn, run: pip install ".[{extra}]"'
        ) from error
