"""Write the training file of `talkturn_phq9`: written passages, and those of real conversations."""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path

import srsly

import talkturn
from corpus import sources
from corpus.prepare.dialogue_format import written_dialogues
from corpus.prepare.phq9_variations import with_variations
from corpus.prepare.phq9_written import written
from talkturn.phq9.cases import Case
from talkturn.phq9.items import ITEM_NAMES, OTHER
from talkturn.phq9.lexicon import KINDS, PhraseLexicon
from talkturn.phq9.lexicon_files import our_entries
from talkturn.phq9.passages import Passages
from talkturn.transcript import CLINICIAN, PATIENT, Conversation, get_column, make_doc

LABELS = Path(__file__).parents[1] / "data" / "labels"
DIALOGUE_MARKS = Path(__file__).parents[1] / "data" / "phq9" / "dialogue_marks.jsonl"
Marks = list[tuple[int, str, str]]
FEWEST_WORDS = 3


def marked(assets: Path, splits: Sequence[str]) -> Iterator[tuple[Conversation, Marks]]:
    """Whole conversations, each with its marks of turn, item and status."""
    marks = {row["id"]: row["phq9"] for row in srsly.read_jsonl(LABELS / "conversations.jsonl")}
    for record in chain(
        sources.annomi(assets), sources.aci_bench(assets), sources.primock57(assets)
    ):
        if record.split in splits and record.conversation.id in marks:
            yield record.conversation, marks[record.conversation.id]


def marked_dialogues() -> Iterator[tuple[Conversation, Marks]]:
    """Model-written dialogues with model-made marks. A status of null is a doubtful one."""
    rows = {row["id"]: row for row in srsly.read_jsonl(DIALOGUE_MARKS)}
    for conversation, _ in written_dialogues():
        row = rows.get(conversation.id)
        # Marks name turns by number, so they do not fit a dialogue that has gained or lost one.
        if row and row["turns"] == len(conversation.turns):
            yield conversation, row["phq9"]


def _label(passages: Passages, row: int, item: int, marks: dict[int, str]) -> str | None:
    """Marks name turns, not passages, and skip questions. What they leave open is None.

    A passage that is not about the item gets "".
    """
    turn = passages.turns[row]
    kinds = {KINDS[match.kind] for match in passages.matches.get((row, item), [])}
    if turn in marks:
        is_reply = not kinds and passages.asks(row - 1)
        return marks[turn] if (kinds or passages.is_whole_turn(row)) and not is_reply else None
    if kinds - {"topic"}:
        return None if marks or passages.asks(row) else OTHER
    return None if turn + 1 in marks or (kinds and marks) else ""


def _cases_of(conversations: Iterable[tuple[Conversation, Marks]]) -> Iterator[list[Case]]:
    nlp = talkturn.blank()
    featurizer = nlp.create_pipe("talkturn_featurizer")
    lexicon = PhraseLexicon.empty().with_entries(our_entries())
    for conversation, marks in conversations:
        doc = make_doc(nlp, conversation)
        passages = Passages.of(doc, featurizer.featurize(doc), lexicon)
        roles, cases = get_column(doc, "role"), []
        by_item = [
            {at: status for at, name, status in marks if name == item} for item in ITEM_NAMES
        ]
        for row, turn in enumerate(passages.turns):
            if (
                roles[turn] in (PATIENT, CLINICIAN)
                and len(passages.word_tokens(row)) >= FEWEST_WORDS
            ):
                labels = {
                    ITEM_NAMES[i]: _label(passages, row, i, own) for i, own in enumerate(by_item)
                }
                items = {item: label for item, label in labels.items() if label != ""}
                text = conversation.turns[turn].text[slice(*passages.span(row))]
                cases.append(Case(text, roles[turn], items))
        yield cases


def real_cases(conversations: Iterable[tuple[Conversation, Marks]]) -> Iterator[Case]:
    return chain.from_iterable(_cases_of(conversations))


def unrelated_cases(assets: Path) -> Iterator[Case]:
    """Patients' words in MTS-Dialog, which has no marks, where no symptom is named."""
    records = [record for record in sources.mts_dialog(assets) if record.split == "train"]
    for cases in _cases_of((record.conversation, []) for record in records):
        if not any(case.items for case in cases):
            yield from (case for case in cases if case.role == PATIENT)


def write_cases(assets: Path, out: Path) -> None:
    real = [*real_cases(marked(assets, ["train", "dev"])), *unrelated_cases(assets)]
    real += real_cases(marked_dialogues())
    cases = [*with_variations(list(written()), real), *real]
    out.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(out, map(asdict, cases))
    print(f"{len(cases)} cases, of which {len(real)} are from whole conversations")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("out", type=Path)
    write_cases(**vars(parser.parse_args()))
