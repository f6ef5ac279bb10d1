"""ELAN annotation files. Speech is on a top tier, or under one that only numbers the turns."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from talkturn.errors import InputError
from talkturn.readers import limits
from talkturn.readers.files import check_size
from talkturn.readers.formats.tiers import NOT_SPEECH, WORDS, Tier, tier_turns
from talkturn.transcript import Turn

# The usual names of tiers of speech, and of those that analyse or translate it.
SPEECH = re.compile(r"(?i)(?<![a-z])(tx|te?xt|transcri\w+|orth\w*|utterances?|speech)(?![a-z])")
ANALYSIS = re.compile(
    r"(?:\w+[-_])?(ft|fte|mb|ge|ps|nt|wd|mor|morph\w*|tokens?|ipa|ref)(?:[-_]\w+)?"
)
SKIPPED = "The tier '{}' depends on a tier of speech, and was not read."
Span = tuple[float | None, float | None]


def read_elan(path: Path, notices: list[str]) -> list[Turn]:
    if (root := _parse(path)) is None:
        return []
    # A tier whose values come from a fixed list is a tier of codes.
    coded = {
        kind.get("LINGUISTIC_TYPE_ID")
        for kind in root.iter("LINGUISTIC_TYPE")
        if kind.get("CONTROLLED_VOCABULARY_REF")
    }
    spans = _annotation_times(root)
    children = defaultdict(list)
    for tier in root.iter("TIER"):
        children[tier.get("PARENT_REF") or None].append(tier)
    tiers = []
    waiting: list[tuple[Any, str | None, bool]] = [
        (tier, None, False) for tier in children.pop(None, [])
    ]
    for element, parent_speaker, is_under_speech in waiting:
        name = element.get("TIER_ID", "")
        own_speaker = element.get("PARTICIPANT", "").strip() or name.partition("@")[2] or None
        tier = Tier(name, list(_intervals(element, spans)), own_speaker or parent_speaker)
        is_speech = element.get("LINGUISTIC_TYPE_REF") not in coded and _has_speech(tier)
        if is_speech and is_under_speech and tier.speaker == parent_speaker:
            notices += [] if WORDS.search(name) else [SKIPPED.format(name)]
        elif is_speech:
            tiers.append(tier)
        below = children.pop(name, [])
        below.sort(key=lambda child: not _is_named(child))
        speaker = tier.speaker or (
            None if NOT_SPEECH.search(name) or ANALYSIS.fullmatch(name) else name
        )
        waiting += [
            (child, speaker, is_speech or is_under_speech or (number > 0 and _is_named(below[0])))
            for number, child in enumerate(below)
        ]
    return tier_turns(tiers)


def _is_named(tier: Any) -> bool:
    return SPEECH.search(tier.get("TIER_ID", "")) is not None


def _has_speech(tier: Tier) -> bool:
    """A tier of references has values such as `visit.001`."""
    values = [value for text, _, _ in tier.intervals if (value := text.strip())]
    is_numbered = all(re.fullmatch(r"\S*\d[a-z]?|(?i:utt|seg|ref)\w* \d+", v) for v in values)
    kind = tier.name.partition("@")[0]
    return not (is_numbered or NOT_SPEECH.search(tier.name) or ANALYSIS.fullmatch(kind))


def _intervals(
    tier: Any, spans: dict[str, Span]
) -> Iterator[tuple[str, float | None, float | None]]:
    for note in tier.iter("ALIGNABLE_ANNOTATION", "REF_ANNOTATION"):
        yield note.findtext("ANNOTATION_VALUE", ""), *spans.get(_key(note), (None, None))


def _key(note: Any) -> str:
    return note.get("ANNOTATION_ID") or f"{note.get('TIME_SLOT_REF1')} {note.get('TIME_SLOT_REF2')}"


def _annotation_times(root: Any) -> dict[str, Span]:
    """Times in the recording, which may start before the annotations do."""
    media = root.find(".//MEDIA_DESCRIPTOR")
    origin = _milliseconds(media.get("TIME_ORIGIN", "") if media is not None else "") or 0
    times, time = {}, None
    for slot in root.iter(
        "TIME_SLOT"
    ):  # They stand in order, so one with no time is after the last.
        value = _milliseconds(slot.get("TIME_VALUE", ""))
        time = times[slot.get("TIME_SLOT_ID")] = time if value is None else (value + origin) / 1000
    spans = {
        _key(note): (times.get(note.get("TIME_SLOT_REF1")), times.get(note.get("TIME_SLOT_REF2")))
        for note in root.iter("ALIGNABLE_ANNOTATION")
    }
    parents = {_key(note): note.get("ANNOTATION_REF") for note in root.iter("REF_ANNOTATION")}
    for _ in range(3):  # A reference may lead to another.
        spans |= {key: spans[parent] for key, parent in parents.items() if parent in spans}
    return spans


def _milliseconds(value: str) -> int | None:
    return int(value) if value.isdecimal() and len(value) < 16 else None


def _parse(path: Path) -> Any:
    from lxml import etree

    check_size(path)
    if not (data := path.read_bytes().strip()):
        return None
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        cause = "this is not valid XML"
        if "depth" in error.msg:
            cause = f"the XML is nested past the limit of {limits.XML_NESTING_LEVELS} levels"
        raise InputError(path, cause, error.lineno) from None
    if root.tag != "ANNOTATION_DOCUMENT" or root.getroottree().docinfo.doctype:
        raise InputError(path, "this is not an ELAN annotation file")
    return root
