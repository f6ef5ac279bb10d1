"""Medications in a conversation, where a status or a dose can come from another turn."""

from collections.abc import Sequence
from typing import Any

from talkturn.dialogue import MAYBE, NO, YES, Dialogue, Exchange
from talkturn.medications.attachment import REACH, attach
from talkturn.medications.attributes import DRUG_MARK, find_attributes, overwrite
from talkturn.medications.finder import MedicationFinder, Mention, moved, quote
from talkturn.medications.rules import pattern
from talkturn.medications.spans import DEVICE, INGREDIENT, Drug, fold
from talkturn.transcript.roles import CLINICIAN

Medication = dict[str, Any]
# How many turns later "It's called Keflex" can still belong to the question before.
FOLLOW_UP = 3
# The most words from "I'll prescribe" to the drug.
OFFER_REACH = 24


def find_in_conversation(
    finder: MedicationFinder,
    dialogue: Dialogue,
    roles: Sequence[str | None],
    english: Sequence[bool | None],
) -> list[tuple[int, Medication]]:
    """Each mention of a drug, a class or a device, with its turn."""
    mentions = finder.mentions(dialogue, roles, english)
    found = [finder.describe(dialogue.words.texts[each.turn], each) for each in mentions]
    if len(roles) > 1 and mentions:
        _Reader(dialogue, roles, mentions, found).run()
    return [(mention.turn, each) for mention, each in zip(mentions, found, strict=True)]


def _key(medication: Medication) -> str:
    return medication["ingredient"] or medication["drug"].lower()


def _says(section: str, text: str) -> bool:
    return pattern("context", section, r"\b", r"\b").search(text) is not None


class _Reader:
    def __init__(
        self,
        dialogue: Dialogue,
        roles: Sequence[str | None],
        mentions: list[Mention],
        medications: list[Medication],
    ) -> None:
        self.dialogue, self.utterances, self.roles = dialogue, dialogue.utterances, roles
        self.pairs = list(zip(mentions, medications, strict=True))
        self.by_utterance: dict[int, list[Medication]] = {}
        for mention, medication in self.pairs:
            self.by_utterance.setdefault(self._utterance(mention), []).append(medication)

    def _utterance(self, mention: Mention) -> int:
        return self.utterances.at(mention.turn, mention.drug.start)

    def run(self) -> None:
        settled: dict[str, tuple[str, int]] = {}
        for mention, medication in self.pairs:
            index = self._utterance(mention)
            exchange = self.dialogue.exchange_of(index)
            if exchange and index in exchange.questions:
                self._hear_answer(mention, medication, exchange)
            elif exchange and self._names_allergy(mention, medication, exchange):
                self._set(medication, "allergy", exchange.question)
            elif exchange and not medication["cue"]:
                self._hear_question(mention, medication, exchange)
            if _key(medication) not in settled and self.roles[mention.turn] == CLINICIAN:
                self._hear_offer(mention, medication, index)
            self._hear_dose(mention, medication, index)
            self._carry(mention, medication, settled)

    def _set(self, medication: Medication, status: str, utterance: int) -> None:
        other = {"turn": self.utterances.turns[utterance], "offsets": {}}
        medication.update(status=status, other_turn=other)

    def _text(self, utterances: Sequence[int]) -> str:
        return " ".join(self.dialogue.spoken(index) for index in utterances)

    def _hear_answer(self, mention: Mention, medication: Medication, exchange: Exchange) -> None:
        verdict, answer = mention.verdict, self.dialogue.answer(*mention.place)
        if not (verdict.yes and answer):
            return
        reply = self.utterances.at(answer.place.turn, answer.place.start)
        named = [each for index in exchange.answer[:6] for each in self.by_utterance.get(index, ())]
        same = [each for each in named if _key(each) == _key(medication)]
        polarity = answer.polarity
        if verdict.yes == "stopped" and verdict.no == "taking" and answer.is_named:
            polarity = exchange.polarity
        status = {YES: verdict.yes, NO: verdict.no}.get(polarity)
        said = self._text(exchange.answer[:2])
        if cued := next((each for each in same if each["cue"]), None):
            status = cued["status"]
        elif same and polarity != NO:
            status = verdict.yes
        elif not named and _says("replies allergy", said):
            status = "allergy" if polarity != NO or not verdict.is_about_allergy else status
        elif not named and _says("replies stopped", said) and not verdict.is_about_allergy:
            status = "stopped"
        elif verdict.yes == "taking" and not named and _says("replies sometimes", said):
            status = "taking"
        elif polarity == MAYBE and answer.is_listed and not named and verdict.yes == "stopped":
            status = "stopped"
        if status:
            self._set(medication, status, reply)

    def _names_allergy(self, mention: Mention, medication: Medication, exchange: Exchange) -> bool:
        """A drug in the answer to "Any allergies?" is one, unless it is plainly said not to be."""
        if not _says("asks allergy", self._text(exchange.questions[-3:])):
            return False
        if mention.verdict.is_about_allergy or mention.drug.label == DEVICE or medication["status"] == "other_person":
            return False
        index = self._utterance(mention)
        is_taken = medication["cue"] and medication["status"] in ("taking", "starting")
        is_taken = is_taken and not _says("reacts", self.dialogue.spoken(index))
        return not is_taken and index in exchange.answer[:3] and self.roles[mention.turn] != CLINICIAN and not _says("tolerates", self.dialogue.spoken(index))

    def _hear_offer(self, mention: Mention, medication: Medication, index: int) -> None:
        """A drug that the clinician brings up as something to take: "It's worth trying Piriton"."""
        assertion = self.dialogue.assertion(*mention.place)
        if medication["status"] not in ("taking", "hypothetical") or mention.verdict.yes or mention.change:
            return
        word = self.dialogue.words.between(*mention.place).start
        turn_start = int(self.dialogue.words.turn_starts[max(mention.turn - 2, 0)])
        first = max(turn_start, word - OFFER_REACH)
        norms, turns = self.dialogue.words.norms, self.dialogue.words.turns
        is_silent = (self.dialogue.words.is_noise[first:word] | ~self.dialogue.words.is_word[first:word]).tolist()
        before = " ".join(norms[at] for at in range(first, word) if self.roles[turns[at]] == CLINICIAN and not is_silent[at - first])
        after = " ".join(norms[word : self.utterances.end_words[index]][:OFFER_REACH])
        offers = list(pattern("context", "offers", r"\b", r"\b").finditer(before))
        if assertion.negated or assertion.asked or assertion.past or not (offers or _says("offers after", after)):
            return
        since = before[max(offers[-1].start() - 40, 0) :] if offers else before[-40:]
        if not (_says("defers", since) or _says("already", before[-60:] + " §") or " not " in after[:50]):
            medication.update(status="starting", cue=medication["cue"] or medication["drug"])

    def _hear_question(self, mention: Mention, medication: Medication, exchange: Exchange) -> None:
        """A bare "Metformin" after "What do you take?" is taken."""
        asked = self._text(exchange.questions[-3:])
        same = [
            each
            for index in exchange.questions
            for each in self.by_utterance.get(index, ())
            if _key(each) == _key(medication) and each["other_turn"]
        ]
        statuses = [each["status"] for each in same]
        statuses += [s for s in ("stopped", "taking") if _says(f"asks {s}", asked)]
        if not statuses and _says("asks which", asked):
            earlier = self.utterances.turns[exchange.questions[0]]
            first = self.utterances.of_turn(max(earlier - FOLLOW_UP, 0)).start
            asked = self._text(range(max(first, exchange.questions[0] - 8), exchange.questions[0]))
            statuses = [s for s in ("allergy", "taking") if _says(f"asks {s}", asked)]
        if statuses:
            self._set(medication, statuses[0], exchange.question)

    def _hear_dose(self, mention: Mention, medication: Medication, index: int) -> None:
        """From the answer to a question that names the drug, or to "How much?" just after it."""
        if medication["status"] == "denied" or medication is not self.by_utterance[index][-1]:
            return
        for later in range(index, min(index + 4, len(self.utterances))):
            exchange = self.dialogue.exchange_of(later)
            if later > index and later in self.by_utterance:
                return
            if not exchange or later not in exchange.questions or not exchange.answer:
                continue
            question = fold(self.utterances.texts[later])
            if later == index:
                start = self.utterances.starts[index]
                question = overwrite(question, [moved(mention.drug, -start)], DRUG_MARK)
                if len({_key(each) for each in self.by_utterance[index]}) > 1:
                    return
            if (later == index and mention.verdict.yes) or pattern(
                "attributes", "asks dose"
            ).search(question):
                if not any(each in self.by_utterance for each in exchange.answer):
                    self._add_attributes(medication, self.utterances.turns[exchange.answer[0]])
                return

    def _add_attributes(self, medication: Medication, turn: int) -> None:
        """Reads a reply as if it began with the drug's name."""
        reply = self.dialogue.words.texts[turn]
        text, drugs = f"{DRUG_MARK} {fold(reply[:REACH])}", [Drug(0, 1, INGREDIENT, None)]
        (described,) = attach(text, drugs, find_attributes(text, drugs))
        if new := {
            name: moved(span, -2) for name, span in described.items() if not medication[name]
        }:
            values, offsets = quote(reply, new)
            medication.update(values, other_turn={"turn": turn, "offsets": offsets})
            if medication["status"] == "hypothetical" and {"strength", "frequency"} & set(new):
                medication["status"] = "taking"

    def _carry(
        self, mention: Mention, medication: Medication, settled: dict[str, tuple[str, int]]
    ) -> None:
        """A drug that is named again without a cue keeps its status. With none, it is unclear."""
        status, source = settled.get(_key(medication), (None, mention.turn))
        other = medication["other_turn"]
        is_decided = medication["cue"] or other
        # "What happens when you take penicillin?" does not undo the allergy.
        probes = self.roles[mention.turn] == CLINICIAN and (status, medication["status"]) == (
            "allergy",
            "taking",
        )
        if status and (not is_decided or (probes and not other)):
            medication["status"] = status
            if source != mention.turn:
                medication["other_turn"] = {"turn": source, "offsets": {}}
        elif not is_decided and not (medication["strength"] or medication["frequency"]):
            medication["status"] = "unclear"
        elif other or not mention.verdict.yes:
            settled[_key(medication)] = medication["status"], mention.turn
