"""The tables that the jobs read."""

import csv
import random
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path

from corpus.sources import aci_bench, annomi, mts_dialog, primock57
from talkturn import Conversation, Turn
from talkturn.facts.vocabulary import bundled_concepts, wordings


def whole_conversations(assets: Path) -> list[Conversation]:
    """Each one once, in a fixed shuffle, so that any first few are a fair sample."""
    corpora = (annomi, aci_bench, primock57)
    found = [record.conversation for corpus in corpora for record in corpus(assets)]
    random.Random(0).shuffle(found)
    return found


def excerpts(assets: Path) -> list[Conversation]:
    """Conversations of about ten turns, where the cost of each Doc shows most."""
    return [record.conversation for record in mts_dialog(assets)]


def one_long_conversation(conversations: list[Conversation], turns: int) -> Conversation:
    said = (turn for conversation in conversations for turn in conversation.turns)
    return Conversation("long", list(islice(said, turns)))


def with_new_words(conversations: list[Conversation], count: int) -> Iterator[Conversation]:
    """Two real turns each, and 16 words that no other conversation has."""
    numbers = iter(range(10**6, 10**9))
    turns = cycle(turn for talk in conversations for turn in talk.turns if len(turn.text) < 60)

    def extended(turn: Turn) -> Turn:
        # Random letters would now and then be refused as another language.
        words = (f"a{number}" for number in islice(numbers, 8))
        return Turn(turn.speaker, " ".join([turn.text, *words]))

    return (Conversation(str(n), [extended(next(turns)) for _ in range(2)]) for n in range(count))


def symptom_phrases() -> list[str]:
    """Each wording of a symptom that talkturn knows, for a peer to match."""
    symptoms = (concept for concept in bundled_concepts() if concept.section == "symptom")
    phrases = (phrase for each in symptoms for phrase in (each.name, *each.phrases))
    plain = (phrase.removeprefix("-") for phrase in phrases if "+" not in phrase)
    return sorted({" ".join(words) for phrase in plain for words in wordings(phrase)})


def count_words(conversations: Iterable[Conversation]) -> int:
    return sum(len(turn.text.split()) for talk in conversations for turn in talk.turns)


def save_table(path: Path, conversations: Iterable[Conversation]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["conversation_id", "speaker", "text"])
        for number, talk in enumerate(conversations):
            writer.writerows([number, turn.speaker, turn.text] for turn in talk.turns)
    return path
