"""The folder that `analyze --out` writes. Earlier results stand until the new ones are whole."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from talkturn.batch.drafts import FILES, LEDGER, REVIEWED, Drafts
from talkturn.batch.journal import Journal
from talkturn.batch.roster import (
    ROSTER,
    Member,
    PageNames,
    dropped,
    earlier_members,
    member_of,
    read_roster,
)
from talkturn.errors import InputError
from talkturn.report.conversation import PAGES, file_stem
from talkturn.report.files import STATE
from talkturn.report.formatting import counted
from talkturn.report.output_folder import output_folder
from talkturn.report.overview import INDEX
from talkturn.report.records import RESULTS, read_records
from talkturn.transcript import Conversation
from talkturn.typed_labels import listed

# The first release kept the earlier results as `previous` while it published.
JOURNAL, PREVIOUS = "journal", "previous"
CLOCK_SLACK = 2  # In seconds. Some file systems keep times no finer.


class ResultFolder:
    """`inputs` are the files and folders that the run was given."""

    def __init__(
        self, path: Path, inputs: Iterable[Path], stack: ExitStack, *, overwrite: bool, pages: bool
    ) -> None:
        self.path = path
        self.output = stack.enter_context(output_folder(path, overwrite=overwrite))
        state = self.output.state
        self._check_names([source.resolve() for source in inputs], overwrite)
        self._earlier = [] if overwrite else earlier_members(path, self.output.written or {})
        self.had_reviews = (state / REVIEWED).exists()
        self.page_name = PageNames(self._earlier, path)
        if RESULTS not in (self.output.written or ()) and (state / LEDGER).exists():
            self.output.adopt(self._unlisted_results())
        self.journal = Journal(state / JOURNAL, ledger=state / LEDGER, results=path / RESULTS)
        stack.enter_context(closing(self.journal))
        self.drafts = stack.enter_context(closing(Drafts(self.output.draft, path, pages=pages)))

    def check_nothing_dropped(self, conversations: Iterable[Conversation | InputError]) -> None:
        """Before the work starts, so that no time is lost."""
        failures: list[InputError] = []

        def members() -> Iterator[Member]:
            for each in conversations:
                if isinstance(each, InputError):
                    failures.append(each)
                else:
                    yield member_of(each, self.path)

        self._refuse_to_drop(members(), failures)

    def publish(self, failures: Sequence[InputError], methods: str) -> None:
        self.drafts.finish(failures, methods)
        self.journal.close()
        self._refuse_to_drop(read_roster(self.output.draft / STATE / ROSTER), failures)
        self.output.publish(last=RESULTS)
        for name in (JOURNAL, PREVIOUS):
            (self.output.state / name).unlink(missing_ok=True)

    def _refuse_to_drop(self, present: Iterable[Member], failures: Sequence[InputError]) -> None:
        if names := dropped(self._earlier, present):
            lost = f"{counted(len(names), 'conversation')} ({listed(names)})"
            cause = (
                f"this folder holds the results of other input, and this run would drop {lost}. "
                "Give that input too, change --out, or add --overwrite"
            )
            cause += f". Some input failed, first {failures[0]}" if failures else ""
            raise InputError(self.path, cause)

    def _check_names(self, inputs: list[Path], overwrite: bool) -> None:
        if (self.path / PAGES).is_file():
            raise InputError(self.path, "a file stands where a folder must go; give another --out")
        folder, is_ours = self.path.resolve(), bool(self.output.written)
        among_input = not set(inputs).isdisjoint((folder, *folder.parents))
        for name in (name for name in FILES if (folder / name).exists()):
            is_read = among_input and not is_ours and not (self.output.state / LEDGER).exists()
            if folder / name in inputs or is_read:
                raise InputError(self.path / name, "this input would be replaced; change --out")
            if not is_ours and not overwrite:
                cause = "the results would replace this; change --out, or add --overwrite"
                raise InputError(self.path / name, cause)

    def _unlisted_results(self) -> list[Path]:
        """The first release listed only its tables. A page newer than its results was edited."""
        results, pages = self.path / RESULTS, [self.path / INDEX]
        with suppress(OSError, InputError):
            names = (file_stem(record["id"]) for record in read_records(results))
            pages += [self.path / PAGES / f"{name}.html" for name in names]
            latest = results.stat().st_mtime + CLOCK_SLACK
            unedited = (p for p in pages[1:] if p.exists() and p.stat().st_mtime <= latest)
            return [results, pages[0], *unedited]
        return []


@contextmanager
def open_folder(
    path: Path, inputs: Iterable[Path], *, overwrite: bool = False, pages: bool = True
) -> Iterator[ResultFolder]:
    """Lock the folder for one run. Nothing in it changes for its reader until `publish`."""
    with ExitStack() as stack:
        yield ResultFolder(path, inputs, stack, overwrite=overwrite, pages=pages)
