"""One pass over the conversations, with or without a folder to write."""

from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from talkturn.batch.analyzer import Analyzer
from talkturn.batch.workers import map_in_order
from talkturn.errors import InputError
from talkturn.transcript import Conversation

if TYPE_CHECKING:  # A run that only prints starts sooner without these.
    from talkturn.batch.drafts import Rendered
    from talkturn.batch.folder import ResultFolder

TASK_WEIGHT = 500  # Any conversation costs about as much as this many more characters.


@dataclass(slots=True)
class Task:
    """A conversation on its way through a run. `result` is its line of JSON."""

    source: str | None
    conversation: Conversation | None = None
    key: str = ""
    result: str = ""
    reused: bool = False
    rendered: "Rendered | None" = None
    failure: InputError | None = None

    def weight(self) -> int:
        turns = self.conversation.turns if self.conversation else ()
        return TASK_WEIGHT + len(self.result) // 10 + sum(len(turn.text) for turn in turns)


@dataclass(frozen=True)
class Worker:
    analyzer: Analyzer
    render: "Callable[[str], Rendered] | None"

    def __call__(self, task: Task) -> Task:
        if task.conversation:
            result, task.conversation = self.analyzer(task.conversation), None
            if isinstance(result, InputError):
                task.failure = result
            else:
                task.result = result
        if task.result and self.render:
            task.rendered = self.render(task.result)
        return task


def run_batch(
    conversations: Iterable[Conversation | InputError],
    analyzer: Analyzer,
    *,
    jobs: int = 1,
    folder: "ResultFolder | None" = None,
) -> Generator[Task, None, None]:
    """Finished tasks, in input order. The caller publishes `folder` once it has seen them all."""
    tasks: Iterable[Task] = map(_make_task, conversations)
    if folder:
        tasks = _with_known_results(tasks, analyzer, folder)
    worker = Worker(analyzer, folder.drafts.render if folder else None)
    for task in map_in_order(worker, tasks, jobs=jobs, weight=Task.weight):
        if folder and task.rendered:
            if not task.reused:
                folder.journal.add(task.key, task.result)
            folder.drafts.add(task.key, task.result, task.rendered)
        yield task


def _make_task(item: Conversation | InputError) -> Task:
    if isinstance(item, Conversation):
        return Task(item.source, item)
    # A copy, because the error's traceback would keep the whole file in memory.
    return Task(item.source, failure=InputError(item.source, item.cause, item.line))


def _with_known_results(
    tasks: Iterable[Task], analyzer: Analyzer, folder: "ResultFolder"
) -> Iterator[Task]:
    from talkturn.batch.fingerprints import analyzer_digest, conversation_key

    settings = analyzer_digest(analyzer)
    for task in tasks:
        if task.conversation:
            task.key = conversation_key(task.conversation, settings)
            if result := folder.journal.find(task.key):
                task.conversation, task.result, task.reused = None, result, True
        yield task
