"""Opening files within the limits: text, JSON and Office archives."""

import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any, TextIO

from talkturn.errors import InputError
from talkturn.readers import limits

NOT_TEXT = "this is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8"
GARBLED = (
    "the text comes out garbled here, as it does when a file mixes encodings or has an unusual "
    "one, such as Mac Roman. Correct the line, or save the file as UTF-8"
)
# Each garbled text has one of these, which are far quicker to look for.
_SUSPECT = re.compile(r"[\udc80-\udcff\x80-\x9f\ufffd¡âÄÃÂïðÐ-ÕÉŽ]")
_GARBLED = re.compile(
    r"[\udc80-\udcff\x80-\x84\x86-\x9f]|\w\ufffd\w"  # Bytes that stand for nothing.
    r"|â€|‚Ä|Ã[\xa1-\xbf]|Â[\xa0-\xbf]|ï¿½|ðŸ"  # UTF-8 that was read as another encoding.
    r"|\w¡[\xa2-\xbe]"  # An apostrophe, as Chinese or Korean Windows saves it.
    r"|[a-z][ÐÑÒÓÔÕÉŽ]|\wÕ(?!ES)|(?<!\w)[ÒÔ]\w+[^ÓÕ\n]{0,200}[ÓÕ]| [ÐÑ] "  # Mac Roman.
)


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
                found = decoded.original_encoding or ""
                return found if found.startswith("utf") else "windows-1252"
    return "utf-8"


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    with file_errors(path), path.open(encoding=encoding, errors="surrogateescape") as file:
        if "\0" in file.read(4096):
            raise InputError(path, f"the file holds NUL bytes, so {NOT_TEXT}")
        file.seek(0)
        if file.read(1) != "\ufeff":
            file.seek(0)
        yield file


def check_decoded(text: str, source: str | Path, line: int | None = None) -> None:
    """`line` is the text's first. A garbled `don't` would read as no denial at all."""
    if not text.isascii() and _SUSPECT.search(text) and (garbled := _GARBLED.search(text)):
        raise InputError(source, GARBLED, line and line + text.count("\n", 0, garbled.start()))


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    with open_text(path, encoding) as file:
        for line, text in enumerate(iter(partial(file.readline, limits.FILE_BYTES), ""), 1):
            check_decoded(text, path, line)
            yield text


def read_text(path: Path) -> str:
    check_size(path)
    with open_text(path, encoding_of(path)) as file:
        text = file.read()
    if not text.strip():
        raise InputError(path, "the file is empty")
    check_decoded(text, path, 1)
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
