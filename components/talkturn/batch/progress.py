"""Telling how far a run is, on standard error."""

import sys
import time

from talkturn.report.formatting import clock, counted

BAR_WIDTH = 24
SECONDS_BETWEEN_DRAWS, SECONDS_BETWEEN_LINES = 0.1, 10.0


class StatusLine:
    """It is redrawn in place on a terminal. A log gets a line now and then, a short run none.

    It draws when it is called and has no thread, because the process may fork.
    """

    def __init__(self, *, redraw: bool) -> None:
        self.redraw = redraw
        self._drawn, self._shown = time.monotonic(), ""

    def is_due(self) -> bool:
        pause = SECONDS_BETWEEN_DRAWS if self.redraw else SECONDS_BETWEEN_LINES
        return time.monotonic() - self._drawn >= pause

    def show(self, line: str) -> None:
        self._drawn = time.monotonic()
        if self.redraw:
            print(f"\r{' ' * len(self._shown)}\r{line}", end="", file=sys.stderr, flush=True)
            self._shown = line
        else:
            print(line, file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._shown:
            self.show("")


class StageProgress(StatusLine):
    """For work in a few long stages, where a terminal must not miss the start of one."""

    def __call__(self, stage: str, done: int, total: int) -> None:
        if self.redraw or self.is_due():
            self.show(f"{stage}: {done:,} of {total:,}")


class FileProgress(StatusLine):
    def __init__(self, files: int, *, redraw: bool) -> None:
        super().__init__(redraw=redraw)
        self.files = files
        self.conversations = self.files_begun = 0
        self._source: str | None = None
        self._start = time.monotonic()

    def advance(self, source: str | None, *, failed: bool) -> None:
        self.conversations += not failed
        self.files_begun += source != self._source
        self._source = source
        if self.is_due():
            self.show(self._line(time.monotonic() - self._start))

    def _line(self, seconds: float) -> str:
        line = f"{counted(self.conversations, 'conversation')} in {clock(seconds)}"
        share = min(self.files_begun - 1, self.files) / self.files
        if share <= 0:
            return line  # How many conversations a file holds is known only at its end.
        bar = ("#" * round(BAR_WIDTH * share)).ljust(BAR_WIDTH, ".")
        return f"{bar} {share:.0%}  {line}, {clock(seconds / share - seconds)} left"
