"""Write the training file of `talkturn_phq9`: written cases, and real conversations."""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import chain
from pathlib import Path

import srsly

from corpus import sources
from corpus.prepare.phq9_marks import counsel_chat, dialogues, passage_marks, visits
from corpus.prepare.phq9_variations import with_variations
from corpus.prepare.phq9_written import REPLY, Marked, interviews, minimal_pairs, posts, written
from talkturn.dialogue import read_turns
from talkturn.phq9.cases import Case, Mark
from talkturn.phq9.items import ITEM_NAMES, OTHER, REPLY_FRAMES, UNCLEAR
from talkturn.phq9.lexicon import TOPIC, Lexicon
from talkturn.phq9.lexicon_files import our_phrases
from talkturn.transcript import CLINICIAN, PATIENT, role_of

FEWEST_WORDS = 3
# The label of a passage that was read, and is not about the item.
UNRELATED = "unrelated"


def _training_label(item: str, label: str | None) -> str | None:
    """An answer says nothing by itself, and only suicide has a class for doubtful signs."""
    is_unknown = not label or label.startswith(REPLY) or (label == UNCLEAR and item != "suicide")
    return None if is_unknown else label


def cases_of(conversations: Iterable[Marked]) -> Iterator[Case]:
    """A case for each turn, and one for each short answer to a question whose frame is marked."""
    for conversation, marks in conversations:
        for number, turn in enumerate(conversation.turns):
            own = [mark for mark in marks.get(number, ()) if mark[3] != UNRELATED]
            asked = {item: label for _, _, item, label in marks.get(number - 1, ())}
            answers = {
                frame: label.removeprefix(REPLY)
                for _, _, item, label in own
                if label and label.startswith(REPLY) and (frame := asked.get(item)) in REPLY_FRAMES
            }
            if answers and len(turn.text.split()) < 25:
                yield Case(turn.text, replies=answers)
            role = turn.role or role_of(turn.speaker)
            if role and (own or len(turn.text.split()) >= FEWEST_WORDS):
                labelled = [(*mark[:3], _training_label(*mark[2:])) for mark in own]
                role = CLINICIAN if role == CLINICIAN else PATIENT
                in_reply = number > 0 and conversation.turns[number - 1].speaker != turn.speaker
                yield Case(turn.text, role, {}, {}, labelled, conversation.id, in_reply)


def completed(conversations: Iterable[Marked], *, are_marked: bool = True) -> Iterator[Marked]:
    """Turn marks skip questions and asides. Reviewed passages fill them in, or else the lexicon."""
    lexicon, reviewed = Lexicon(our_phrases()), passage_marks("reviewed_marks.jsonl")
    for conversation, marks in conversations:
        dialogue = read_turns((turn.speaker, turn.text) for turn in conversation.turns)
        sentences, found = dialogue.sentences, {}
        named: dict[tuple[int, str], list[Mark]] = {}
        for match in lexicon.find(dialogue.words):
            item, kind = match.label.split()
            asks = sentences.is_question[sentences.of_word(match.first_word)]
            is_open = asks or not are_marked
            if item in ITEM_NAMES and (kind != TOPIC or is_open):
                mark = match.start, match.end, item, None if is_open else OTHER
                named.setdefault((match.turn, item), []).append(mark)
        for number, turn in enumerate(conversation.turns):
            by_item = {item: named.get((number, item), []) for item in ITEM_NAMES}
            for _, _, item, _ in marks.get(number + 1, ()):
                by_item[item] = by_item[item] or [(0, len(turn.text), item, None)]
            follows_question = any(sentences.is_question[i] for i in sentences.of_turn(number - 1))
            for start, end, item, status in marks.get(number, ()):
                is_reply = status and follows_question and (number, item) not in named
                by_item[item] = [(start, end, item, f"{REPLY}{status}" if is_reply else status)]
            for mark in reviewed.get(conversation.id, {}).get(number, ()):
                apart = [old for old in by_item[mark[2]] if old[0] < mark[0] or old[1] > mark[1]]
                by_item[mark[2]] = [*apart, mark]
            found[number] = [mark for own in by_item.values() for mark in own if turn.text]
        yield conversation, found


def real_conversations(assets: Path) -> Iterator[Marked]:
    excerpts = [each.conversation for each in sources.mts_dialog(assets) if each.split != "test"]
    yield from completed(chain(visits(assets, ["train", "dev"]), dialogues()))
    yield from completed(((excerpt, {}) for excerpt in excerpts), are_marked=False)
    yield from counsel_chat(assets, "train", PATIENT)
    yield from counsel_chat(assets, "train", CLINICIAN)


def all_cases(assets: Path) -> list[Case]:
    real = list(cases_of(real_conversations(assets)))
    lines = with_variations([*written(), *minimal_pairs()], real)
    return [*lines, *cases_of(chain(posts(), interviews())), *real]


def write_cases(assets: Path, out: Path) -> None:
    cases = all_cases(assets)
    out.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(out, map(asdict, cases))
    print(f"{len(cases)} cases")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("out", type=Path)
    write_cases(**vars(parser.parse_args()))
