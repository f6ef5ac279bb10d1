"""ELAN annotation files. Tiers that depend on another hold codes and glosses, not speech."""

from pathlib import Path

from talkturn.errors import InputError
from talkturn.readers import limits
from talkturn.readers.files import check_size
from talkturn.readers.formats.tiers import Tier, tier_turns
from talkturn.transcript import Turn


def read_elan(path: Path) -> list[Turn]:
    from lxml import etree

    check_size(path)
    if not (data := path.read_bytes().strip()):
        return []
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
    times = {
        slot.get("TIME_SLOT_ID"): int(value) / 1000
        for slot in root.iter("TIME_SLOT")
        if (value := slot.get("TIME_VALUE", "")).isdecimal() and len(value) < 16
    }
    # A tier whose values come from a fixed list is a tier of codes.
    coded = {
        kind.get("LINGUISTIC_TYPE_ID")
        for kind in root.iter("LINGUISTIC_TYPE")
        if kind.get("CONTROLLED_VOCABULARY_REF")
    }
    tiers = [
        Tier(
            tier.get("TIER_ID", ""),
            [
                (
                    note.findtext("ANNOTATION_VALUE", ""),
                    times.get(note.get("TIME_SLOT_REF1")),
                    times.get(note.get("TIME_SLOT_REF2")),
                )
                for note in tier.iter("ALIGNABLE_ANNOTATION")
            ],
            tier.get("PARTICIPANT", "").strip() or None,
        )
        for tier in root.iter("TIER")
        if not tier.get("PARENT_REF") and tier.get("LINGUISTIC_TYPE_REF") not in coded
    ]
    return tier_turns(tiers)
