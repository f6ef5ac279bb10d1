"""From files, folders or a DataFrame to conversations."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from talkturn.errors import InputError, TalkturnError
from talkturn.readers.files import file_errors
from talkturn.readers.formats import read_files
from talkturn.readers.inputs import Input, find_inputs
from talkturn.readers.options import ReadOptions
from talkturn.readers.tables.conversations import table_conversations
from talkturn.readers.tables.opening import WORKBOOK_SUFFIXES
from talkturn.readers.tables.records import is_frame, read_frame
from talkturn.transcript import ROLES, Conversation, role_of
from talkturn.transcript.english import foreign_language

logger = logging.getLogger("talkturn")


def read(source: Any, **options: Any) -> Iterator[Conversation]:
    """The conversations in a file, a folder, a list of those, or a DataFrame, one at a time.

    The options are the fields of `ReadOptions`. A bad file raises `InputError`.
    """
    for result in read_all(source, ReadOptions(**options)):
        if isinstance(result, InputError):
            raise result
        yield result


def read_all(
    source: Any, options: ReadOptions | None = None, *, skip: Iterable[Any] = ()
) -> Iterator[Conversation | InputError]:
    """As `read`, but a bad file gives its error in its place, and the next file is read.

    No two conversations have the same id. `skip` names files and folders to leave out of a folder.
    """
    options = options or ReadOptions()
    roles, unused = roles_by_speaker(options.roles), {name.casefold() for name in options.roles}
    results = (
        _read_frame(source, options)
        if is_frame(source)
        else _read_inputs(find_inputs(source, skip=skip), options)
    )
    for result in results:
        if roles and isinstance(result, Conversation):
            unused -= set_roles(result, roles)
        yield _if_english(result) if options.require_text else result
    for name in options.roles:
        if name.casefold() in unused:
            logger.warning("A role was set for '%s', but no speaker has that name.", name)


def _if_english(result: Conversation | InputError) -> Conversation | InputError:
    if isinstance(result, InputError) or not (language := foreign_language(result.turns)):
        return result
    cause = f"the conversation '{result.id}' seems to be in {language}. Only English is analysed"
    return InputError(result.source or "", cause)


def set_roles(conversation: Conversation, roles: Mapping[str, str]) -> set[str]:
    """`roles` comes from `roles_by_speaker`. Returns the conversation's speakers, case-folded."""
    speakers = [(turn.speaker or "").casefold() for turn in conversation.turns]
    for turn, speaker in zip(conversation.turns, speakers, strict=True):
        turn.role = roles.get(speaker, turn.role)
    return set(speakers)


def roles_by_speaker(roles: Mapping[str, str]) -> dict[str, str]:
    found = {}
    for speaker, role in roles.items():
        if (usual := role_of(role)) is None:
            raise TalkturnError(f"'{role}' is not a role. The roles are: {', '.join(ROLES)}.")
        found[speaker.casefold()] = usual
    return found


def _read_frame(frame: Any, options: ReadOptions) -> Iterator[Conversation | InputError]:
    try:
        yield from table_conversations([read_frame(frame)], "conversation", options)
    except InputError as error:
        yield error


def _read_inputs(inputs: list[Input], options: ReadOptions) -> Iterator[Conversation | InputError]:
    ids: set[str] = set()
    for item in inputs:
        try:
            if item.fault:
                raise InputError(item.paths[0], item.fault)
            with file_errors(item.paths[0]):
                for conversation in read_files(item.paths, item.name, options):
                    while conversation.id in ids:
                        conversation.id = f"{item.name}/{conversation.id}"
                    # One table's ids differ already, so the last file's need not be kept.
                    if item is not inputs[-1] or item.paths[0].suffix.lower() in WORKBOOK_SUFFIXES:
                        ids.add(conversation.id)
                    yield conversation
        except InputError as error:
            yield error
