"""One pass over the conversations, with or without a folder to write."""

import json
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from talkturn.batch.analyzer import Analyzer
from talkturn.batch.workers import map_in_order
from talkturn.errors import InputError
from talkturn.report.records import Record, to_json, with_context
from talkturn.study.metadata import Metadata
from talkturn.transcript import Conversation

if TYPE_CHECKING:  # A run that only prints starts sooner without these.
    from talkturn.batch.drafts import Rendered
    from talkturn.batch.folder import ResultFolder
    from talkturn.report.corrections import Review, Reviews

TASK_WEIGHT = 200  # Any conversation costs about as much as this many more characters.


@dataclass(slots=True)
class Task:
    """A conversation on its way through a run. `result` is its line of JSON."""

    source: str | None
    id: str = ""
    conversation: Conversation | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    review: "Review | None" = None
    key: str = ""
    page: str | None = None
    result: str = ""
    reused: bool = False
    notices: Sequence[dict[str, Any]] = ()
    rendered: "Rendered | None" = None
    failure: InputError | None = None

    def weight(self) -> int:
        return weight_of(self.conversation) + len(self.result) // 10


def weight_of(item: Conversation | InputError | None) -> int:
    turns = item.turns if isinstance(item, Conversation) else ()
    return TASK_WEIGHT + sum(len(turn.text) for turn in turns)


@dataclass(frozen=True)
class Worker:
    analyzer: Analyzer
    render: "Callable[[Record, str | None], Rendered] | None"

    def __call__(self, tasks: list[Task]) -> list[Task]:
        batch = [task.conversation for task in tasks if task.conversation]
        results = iter(self.analyzer(batch, {t.id: t.review for t in tasks if t.review}))
        for task in tasks:
            if task.conversation or task.reused:
                self._finish(task, json.loads(task.result) if task.reused else next(results))
        return tasks

    def _finish(self, task: Task, result: Record | InputError) -> None:
        task.conversation = task.review = None
        if isinstance(result, InputError):
            task.failure = result
            return
        record = with_context(result, source=task.source, metadata=task.metadata)
        task.result, task.notices = to_json(record), record["notices"] or ()
        if self.render:
            task.rendered = self.render(record, task.page)


def run_batch(
    conversations: Iterable[Conversation | InputError],
    analyzer: Analyzer,
    *,
    jobs: int = 1,
    folder: "ResultFolder | None" = None,
    metadata: Metadata | None = None,
    reviews: "Reviews | None" = None,
) -> Generator[Task, None, None]:
    """Finished tasks, in input order. The caller publishes `folder` once it has seen them all."""
    tasks: Iterable[Task] = (_make_task(item, metadata, reviews) for item in conversations)
    if folder:
        tasks = _with_known_results(tasks, analyzer, folder)
    worker = Worker(analyzer, folder.drafts.render if folder else None)
    for task in map_in_order(worker, tasks, jobs=jobs, weight=Task.weight):
        if folder and task.rendered:
            if not task.reused:
                folder.journal.add(task.key, task.result)
            folder.drafts.add(task.key, task.result, task.rendered)
        yield task


def _make_task(
    item: Conversation | InputError, metadata: Metadata | None, reviews: "Reviews | None"
) -> Task:
    if isinstance(item, Conversation):
        row = metadata.row(item.id) if metadata else {}
        return Task(item.source, item.id, item, row, reviews.find(item) if reviews else None)
    # A copy, because the error's traceback would keep the whole file in memory.
    return Task(item.source, failure=InputError(item.source, item.cause, item.line))


def _with_known_results(
    tasks: Iterable[Task], analyzer: Analyzer, folder: "ResultFolder"
) -> Iterator[Task]:
    from talkturn.batch.fingerprints import analyzer_digest, conversation_key

    settings = analyzer_digest(analyzer)
    for task in tasks:
        if task.conversation:
            review = task.review.digest if task.review else ""
            task.key = conversation_key(task.conversation, settings, review)
            task.page = folder.page_name(task.conversation)
            if result := folder.journal.find(task.key):
                task.conversation, task.result, task.reused = None, result, True
        yield task
