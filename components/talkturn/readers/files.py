"""Opening files within the limits: text, JSON and Office archives."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any, TextIO

from talkturn.errors import InputError
from talkturn.readers import limits

NOT_TEXT = "this is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8"


@contextmanager
def file_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise InputError(path, NOT_TEXT) from None
    except OSError as error:
        raise InputError(path, f"the file cannot be read ({error.strerror})") from None


def check_size(path: Path) -> None:
    if path.stat().st_size > limits.FILE_BYTES:
        limit = limits.FILE_BYTES // limits.MEGABYTE
        raise InputError(path, f"the file is larger than the limit of {limit} MB")


def encoding_of(path: Path) -> str:
    """ASCII is the same in each encoding, so the first block that has anything else decides."""
    with path.open("rb") as file:
        while block := file.read(limits.MEGABYTE) + file.readline(limits.MEGABYTE):
            if not block.isascii():
                from bs4.dammit import UnicodeDammit

                block += b"\0" * (len(block) % 2)  # The other half of a UTF-16 line end.
                decoded = UnicodeDammit(block, user_encodings=["utf-8", "windows-1252"])
                return decoded.original_encoding or "utf-8"
    return "utf-8"


@contextmanager
def open_text(path: Path, encoding: str, *, newline: str | None = None) -> Iterator[TextIO]:
    with file_errors(path), path.open(encoding=encoding, newline=newline) as file:
        if "\0" in file.read(4096):
            raise InputError(path, f"the file holds NUL bytes, so {NOT_TEXT}")
        file.seek(0)
        if file.read(1) != "\ufeff":
            file.seek(0)
        yield file


def read_text(path: Path) -> str:
    check_size(path)
    with open_text(path, encoding_of(path)) as file:
        text = file.read()
    if not text.strip():
        raise InputError(path, "the file is empty")
    return text


def parse_json(text: str, path: Path, *, line: int | None = None) -> Any:
    too_deep = f"the JSON is nested past the limit of {limits.NESTING_LEVELS} levels"
    try:
        data = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise InputError(
            path, f"this is not valid JSON ({error.msg})", line or error.lineno
        ) from None
    except ValueError:
        raise InputError(path, "a number in the JSON is too long", line) from None
    except RecursionError:
        raise InputError(path, too_deep, line) from None
    if text.count("{") + text.count("[") > limits.NESTING_LEVELS and _is_too_deep(data):
        raise InputError(path, too_deep, line)
    return data


def _is_too_deep(data: Any) -> bool:
    level = [data]
    for _ in range(limits.NESTING_LEVELS + 1):
        containers = [value for value in level if isinstance(value, dict | list)]
        level = [item for c in containers for item in (c.values() if isinstance(c, dict) else c)]
    return bool(containers)


@contextmanager
def office_errors(path: Path) -> Iterator[None]:
    """The libraries raise whatever a damaged archive leads to, and may quote its text."""
    try:
        yield
    except InputError:
        raise
    except Exception:
        cause = f"this is not a readable {path.suffix} file: it is damaged or has a password"
        raise InputError(path, cause) from None


def read_archive(path: Path, *, unpacked_limit: int) -> BytesIO:
    """`zipfile` stops at each member's declared size, so their sum bounds what is unpacked."""
    check_size(path)
    data = BytesIO(path.read_bytes())
    if not data.getbuffer().nbytes:
        raise InputError(path, "the file is empty")
    with office_errors(path), zipfile.ZipFile(data) as archive:
        if sum(member.file_size for member in archive.infolist()) > unpacked_limit:
            limit = unpacked_limit // limits.MEGABYTE
            raise InputError(path, f"the file unpacks to more than the limit of {limit} MB")
    return data
