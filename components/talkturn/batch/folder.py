"""The folder that `analyze --out` writes. Earlier results stand until the new ones are whole."""

import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from talkturn.batch.drafts import CSV_FILES, LEDGER, Drafts
from talkturn.batch.earlier_outputs import EDITED, MANIFEST, STATE
from talkturn.batch.fingerprints import file_digest
from talkturn.batch.journal import Journal
from talkturn.errors import InputError
from talkturn.report.conversation import PAGES
from talkturn.report.files import UNFINISHED, write_text
from talkturn.report.overview import INDEX
from talkturn.report.records import RESULTS

STATE_FORMAT = 1
JOURNAL, PREVIOUS = "journal", "previous"
# results.jsonl is the first to go and the last to arrive, so it is there only when all is.
OUTPUTS = (*CSV_FILES, INDEX, RESULTS)
OUR_PAGE = b'<meta name="generator" content="talkturn '


class ResultFolder:
    """`inputs` are the files and folders that the run was given."""

    def __init__(
        self, path: Path, inputs: Iterable[Path], stack: ExitStack, *, overwrite: bool, pages: bool
    ) -> None:
        self.path, self.state = path, path / STATE
        self.set_aside: list[Path] = []
        self._inputs = [source.resolve() for source in inputs]
        self._manifest = self._read_manifest()
        self._check_names()
        if not overwrite:
            self._check_contents()
        self.state.mkdir(parents=True, exist_ok=True)
        try:
            stack.enter_context(FileLock(self.state / "lock", timeout=0))
        except Timeout:
            raise InputError(path, "another run of talkturn is writing to this folder") from None
        drafts = self.state / "drafts"
        shutil.rmtree(drafts, ignore_errors=True)
        stack.callback(shutil.rmtree, drafts, ignore_errors=True)
        results = path / RESULTS if (path / RESULTS).exists() else self.state / PREVIOUS
        self.journal = Journal(self.state / JOURNAL, ledger=self.state / LEDGER, results=results)
        stack.enter_context(closing(self.journal))
        self.drafts = stack.enter_context(closing(Drafts(drafts, pages=pages)))

    def publish(self, failures: Sequence[InputError]) -> None:
        self.drafts.finish(failures)
        self.journal.close()
        self._retire_results()
        tables = {name: file_digest(self.drafts.path(name)) for name in CSV_FILES}
        inputs = list(map(str, self._inputs))
        manifest = {"format": STATE_FORMAT, "inputs": inputs, "tables": tables}
        write_text(self.state / MANIFEST, json.dumps(manifest))
        for draft in (self.drafts.folder / PAGES).iterdir():
            page = self.path / PAGES / draft.name.removesuffix(UNFINISHED)
            page.parent.mkdir(exist_ok=True)
            self._keep_apart(page)
            shutil.move(draft, page)
        for name in OUTPUTS:
            self.drafts.path(name).replace(self.path / name)
        self.drafts.path(LEDGER).replace(self.state / LEDGER)
        for name in (JOURNAL, PREVIOUS):
            (self.state / name).unlink(missing_ok=True)

    def _read_manifest(self) -> dict[str, Any]:
        """The last finished run's inputs, and the digests of its tables as it wrote them."""
        path = self.state / MANIFEST
        if not path.is_file():
            return {"inputs": [], "tables": {}}
        manifest = json.loads(path.read_bytes())
        if manifest["format"] > STATE_FORMAT:
            raise InputError(self.path, "a newer talkturn wrote this folder; upgrade talkturn")
        return manifest

    def _check_names(self) -> None:
        folder = self.path.resolve()
        if self.path.is_file() or (self.path / PAGES).is_file():
            raise InputError(self.path, "a file stands where a folder must go; give another --out")
        unclaimed = not self._manifest["tables"] and _within([folder], self._inputs)
        for name in OUTPUTS:
            if folder / name in self._inputs or (unclaimed and (folder / name).exists()):
                raise InputError(self.path / name, "this input would be replaced; change --out")

    def _check_contents(self) -> None:
        """Running the same study again replaces its results. Anything else needs asking."""
        earlier = list(map(Path, self._manifest["inputs"]))
        is_free = not any((self.path / name).exists() for name in OUTPUTS)
        if is_free or _within(earlier, self._inputs):
            return
        held = "the results of other input" if earlier else "files that the results would replace"
        raise InputError(self.path, f"this folder holds {held}; change --out, or add --overwrite")

    def _retire_results(self) -> None:
        if (self.path / RESULTS).exists():
            (self.path / RESULTS).replace(self.state / PREVIOUS)
        (self.path / INDEX).unlink(missing_ok=True)
        for name in CSV_FILES:
            table = self.path / name
            if table.is_file() and file_digest(table) == self._manifest["tables"].get(name):
                table.unlink()
            self._keep_apart(table)
        for page in (self.path / PAGES).glob("*.html"):
            with page.open("rb") as file:
                ours = OUR_PAGE in file.read(1024)
            if ours:
                page.unlink()

    def _keep_apart(self, path: Path) -> None:
        """Whatever is still in the way is someone's work."""
        if path.exists():
            names = (path.with_stem(f"{path.stem}{EDITED}{number}") for number in count(1))
            self.set_aside.append(path.rename(next(name for name in names if not name.exists())))


def _within(paths: Iterable[Path], others: Iterable[Path]) -> bool:
    """Whether any of `paths` is one of `others`, or lies in one."""
    return not set(others).isdisjoint(place for path in paths for place in (path, *path.parents))


@contextmanager
def open_folder(
    path: Path, inputs: Iterable[Path], *, overwrite: bool = False, pages: bool = True
) -> Iterator[ResultFolder]:
    """Lock the folder for one run. Nothing in it changes for its reader until `publish`."""
    with ExitStack() as stack:
        yield ResultFolder(path, inputs, stack, overwrite=overwrite, pages=pages)
