"""`methods.txt`: what a paper says of how its transcripts were analysed."""

import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import spacy

from talkturn.about import __version__
from talkturn.report.formatting import counted
from talkturn.report.records import Record
from talkturn.stored import BUNDLED, STATE_FILE, stock_size

# Each measure's method, validity and sources. docs/accuracy.md has the same figures.
MEASURES = Path(__file__).with_name("measures.toml")
ELSEWHERE = "Where no accuracy is given here, it is in talkturn's documentation (docs/accuracy.md)."


def count_record(record: Record) -> Counter[str]:
    turns = record["turns"]
    return Counter(
        conversations=1,
        turns=len(turns),
        utterances=sum(len(turn["utterances"] or ()) for turn in turns),
        words=sum(len(turn["text"].split()) for turn in turns),
        inferred=int(any(turn["role_inferred"] for turn in turns)),
        noticed=int(bool(record["notices"])),
        reviewed=sum(map(_is_reviewed, turns)),
        counselling=int(bool(record["mi"] and record["mi"]["counselling"])),
    )


def methods_text(
    pipeline: Path, overrides: Mapping[str, Any], counts: Counter[str], *, failures: int
) -> str:
    """`counts` adds up `count_record`. `overrides` are the settings that the run changed."""
    config = spacy.util.load_config(pipeline / "config.cfg", dict(overrides))
    known = tomllib.loads(MEASURES.read_text(encoding="utf-8"))
    encoder = next((each for each in config["components"].values() if each.get("encoder")), None)
    sentences = [*_software(pipeline, encoder, overrides), *_material(counts, failures)]
    cited = ["talkturn", "spacy"]
    for name in config["nlp"]["pipeline"]:
        if measure := known["measures"].get(config["components"][name].get("factory")):
            sentences += [
                measure["method"],
                _validity(measure, pipeline / name, "md" if encoder else "sm"),
            ]
            cited += measure["sources"]
    if ELSEWHERE in sentences:
        sentences = [*(each for each in sentences if each != ELSEWHERE), ELSEWHERE]
    sources = (known["sources"][key].format(version=__version__) for key in dict.fromkeys(cited))
    return "\n".join([" ".join(filter(None, sentences)), "", "References", *sorted(sources), ""])


def _software(pipeline: Path, encoder: Any, overrides: Mapping[str, Any]) -> Iterator[str]:
    meta = spacy.util.load_meta(pipeline / "meta.json")
    name = pipeline.name if pipeline.parent == BUNDLED else f"{meta['name']} {meta['version']}"
    yield (
        f"Transcripts were analysed locally with talkturn {__version__}, on spaCy "
        f"{spacy.__version__} (Honnibal et al., 2020), using the pipeline '{name}'."
    )
    if encoder:
        revision = f" (revision {encoder['revision'][:7]})" if encoder.get("revision") else ""
        yield f"Text was encoded with {Path(encoder['encoder']).name}{revision}."
    changed = [
        f"{key.removeprefix('components.talkturn_').replace('.', ' ')} = {Path(str(value)).name}"
        for key, value in overrides.items()
    ]
    yield f"Settings were the defaults{', except: ' if changed else ''}{'; '.join(changed)}."


def _material(counts: Counter[str], failures: int) -> Iterator[str]:
    sizes = [counted(counts[f"{n}s"], n) for n in ("turn", "utterance", "word") if counts[f"{n}s"]]
    conversations = counted(counts["conversations"], "conversation")
    yield f"The analysis covered {conversations} ({', '.join(sizes)})."
    if failures:
        yield f"{counted(failures, 'input')} could not be read or analysed."
    if counts["inferred"]:
        yield f"Speakers' roles were inferred in {counted(counts['inferred'], 'conversation')}."
    if counts["noticed"]:
        noticed = counted(counts["noticed"], "conversation")
        yield f"Something was set aside or guessed in {noticed}, as notices.csv lists."
    if counts["counselling"]:
        yield f"The MI grades apply to the {counts['counselling']:,} taken for counselling."
    if counts["reviewed"]:
        reviewed = counted(counts["reviewed"], "turn")
        yield f"A person confirmed or corrected the model's labels of {reviewed}."


def _validity(measure: dict[str, Any], component: Path, size: str) -> str:
    """The figures hold only for the bundled weights, which replace an earlier release's on load."""
    own, bundled = (_state(folder) for folder in (component, BUNDLED / size / component.name))
    if own != bundled and not stock_size(own):
        return "This component was not the bundled one, so its published accuracy does not apply."
    if size not in measure:
        return ELSEWHERE
    return measure["validity"].format(**measure[size])


def _state(folder: Path) -> bytes:
    return (folder / STATE_FILE).read_bytes() if (folder / STATE_FILE).is_file() else b""


def _is_reviewed(turn: dict[str, Any]) -> bool:
    return bool(turn["predicted"]) or any("predicted" in each for each in turn["utterances"] or ())
