"""Telling how far a run is, on standard error."""

import sys
import time

from talkturn.report.formatting import clock, counted

BAR_WIDTH = 24
SECONDS_BETWEEN = {True: 0.1, False: 10.0}  # On a terminal, and in a log.


class Progress:
    """It draws when it is called and has no thread, because the process may fork."""

    def __init__(self, files: int, *, redraw: bool) -> None:
        self.files, self.redraw = files, redraw
        self.conversations = self.files_begun = 0
        self._source: str | None = None
        self._start = self._drawn = time.monotonic()
        self._shown = ""

    def advance(self, source: str | None, *, failed: bool) -> None:
        self.conversations += not failed
        self.files_begun += source != self._source
        self._source = source
        if (now := time.monotonic()) - self._drawn >= SECONDS_BETWEEN[self.redraw]:
            self._drawn = now
            if self.redraw:
                self._replace(self._line(now - self._start))
            else:
                print(self._line(now - self._start), file=sys.stderr)

    def close(self) -> None:
        self._replace("")

    def _line(self, seconds: float) -> str:
        line = f"{counted(self.conversations, 'conversation')} in {clock(seconds)}"
        share = min(self.files_begun - 1, self.files) / self.files
        if share <= 0:
            return line  # How many conversations a file holds is known only at its end.
        bar = ("#" * round(BAR_WIDTH * share)).ljust(BAR_WIDTH, ".")
        return f"{bar} {share:.0%}  {line}, {clock(seconds / share - seconds)} left"

    def _replace(self, line: str) -> None:
        if line or self._shown:
            print(f"\r{' ' * len(self._shown)}\r{line}", end="", file=sys.stderr, flush=True)
        self._shown = line
