"""Labels as people type them into a table: in several spellings, or in the wrong column."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

LONGEST_LABEL = 6  # In words. A longer one is taken for a label only if it is used again.
FREE_TEXT_SHARE = 0.25
_CONTACT = re.compile(r"\d(?:[ ().-]{0,2}\d){6}|\w@\w")  # A telephone number or an address.
# As `triage`, `rx_query`, `SideEffect`, `CQ`, `R+` or `12`.
_CODE = re.compile(
    r"[a-z]+(?:_[a-z\d]+)*|(?:[A-Z][a-z]{3,}){2,}|(?:[A-Z]{1,4}|\w{0,2})[-+\d.]{0,4}"
)


@cache
def public_words() -> frozenset[str]:
    """Everyday and clinical words, none of which is a personal name."""
    lines = Path(__file__).with_name("public_words.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if line[0] != "#" for word in line.split())


def usual_spellings(labels: Iterable[str | None], key: Callable[[str], str]) -> dict[str, str]:
    """For each label, the commonest of those with its key. A tie goes to the first seen."""
    counts = Counter(filter(None, labels))
    usual = {key(label): label for label, _ in reversed(counts.most_common())}
    return {label: usual[key(label)] for label in counts}


def reads_as_speech(label: str) -> bool:
    """Or as a note with someone's contact details."""
    words = len(label.split())
    is_sentence = words > LONGEST_LABEL or (words > 1 and label.endswith((".", "?", "!")))
    return is_sentence or bool(_CONTACT.search(label))


def stray_sentences(labels: Iterable[str | None]) -> set[str]:
    """The labels that read as speech and stand only once."""
    counts = Counter(filter(None, labels))
    return {label for label, count in counts.items() if count == 1 and reads_as_speech(label)}


def stray_names(labels: Iterable[str | None]) -> set[str]:
    """The labels that stand only once and may be somebody's name."""
    once = (label for label, count in Counter(filter(None, labels)).items() if count == 1)
    return {
        label
        for label in once
        if not _CODE.fullmatch(label)
        and not public_words().issuperset(re.findall(r"[^\W_]+", label.lower()))
    }


def is_free_text(labels: Iterable[str | None]) -> bool:
    """Whether a column holds speech or notes, which must not be printed or saved as labels."""
    filled = list(filter(None, labels))
    return len(stray_sentences(filled)) > FREE_TEXT_SHARE * len(filled)


def listed(names: Sequence[str], most: int = 20) -> str:
    more = f", and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
