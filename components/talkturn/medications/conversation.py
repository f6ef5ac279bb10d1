"""Medications in a conversation, where a status or a dose can come from another turn."""

from collections.abc import Sequence
from typing import Any

from talkturn.dialogue import MAYBE, NO, YES, Dialogue, Exchange, Place
from talkturn.medications.attachment import REACH, attach
from talkturn.medications.attributes import DRUG_MARK, find_attributes, overwrite
from talkturn.medications.finder import Mention, moved, quote
from talkturn.medications.rules import pattern, word_set
from talkturn.medications.spans import DEVICE, INGREDIENT, Drug, fold, is_kind
from talkturn.medications.status import DEFINITE
from talkturn.transcript.roles import CLINICIAN, PATIENT

Medication = dict[str, Any]
# How many utterances later "Keflex" can still answer "Any allergies?".
FOLLOW_UP = 8
# The most content words in an utterance that only names a drug.
BARE = 3
# The most words from "I'll prescribe" to the drug.
OFFER_REACH = 24
# The most characters between two drugs of one loose list.
LIST_REACH = 40


def _key(medication: Medication) -> str:
    return medication["ingredient"] or medication["drug"].lower()


def _says(section: str, text: str) -> bool:
    return pattern("context", section, r"(?<!\w)", r"(?!\w)").search(text) is not None


class Listener:
    """Corrects each mention by what is asked and answered round it. Indexes count utterances."""

    def __init__(
        self,
        dialogue: Dialogue,
        roles: Sequence[str | None],
        found: list[tuple[Mention, Medication]],
    ) -> None:
        self.dialogue, self.utterances, self.roles = dialogue, dialogue.utterances, roles
        self.found = [(self.utterances.at(m.turn, m.drug.start), m, each) for m, each in found]
        # The last mention of each drug in each utterance.
        self.named: dict[int, dict[str, Medication]] = {}
        for index, _, medication in self.found:
            self.named.setdefault(index, {})[_key(medication)] = medication
        self.settled: dict[str, tuple[str, int]] = {}

    def run(self) -> None:
        previous = Place(-1, 0, 0), "unclear"
        for index, mention, medication in self.found:
            exchange = self.dialogue.exchange_of(index)
            is_new = _key(medication) not in self.settled
            if self.roles[mention.turn] == PATIENT:
                self._hear_patient(index, mention, medication)
            is_asked = mention.verdict.yes and self.roles[mention.turn] != PATIENT
            if exchange and index in exchange.questions and is_asked:
                self._hear_answer(mention, medication, exchange)
            if is_new or (exchange and self.roles[mention.turn] != CLINICIAN):
                self._hear_question(index, mention, medication)
            if is_new and self.roles[mention.turn] == CLINICIAN:
                self._hear_offer(index, mention, medication)
            self._hear_sequel(index, medication)
            self._hear_dose(index, mention, medication)
            self._carry(mention, medication, previous)
            previous = mention.place, medication["status"]

    def _set(self, medication: Medication, status: str, source: int) -> None:
        other = {"turn": self.utterances.turns[source], "offsets": {}}
        medication.update(status=status, other_turn=other)

    def _says(self, section: str, *indexes: int) -> bool:
        return _says(section, " ".join(map(self.dialogue.spoken, indexes)))

    def _hear_patient(self, index: int, mention: Mention, medication: Medication) -> None:
        """A patient's "Salbutamol?" is an answer, and a remedy that was just tried is in use."""
        if mention.verdict.yes and self._is_short(index):
            medication.update(status="taking", cue=None)
        is_tried = "tried" in (medication["cue"] or "").lower()
        is_remedy = medication["ingredient"] in word_set("over the counter")
        if is_tried and is_remedy and medication["status"] == "stopped":
            has_ended = self._says("replies stopped", index)
            medication["status"] = "stopped" if has_ended else "taking"

    def _hear_answer(self, mention: Mention, medication: Medication, exchange: Exchange) -> None:
        verdict, answer = mention.verdict, self.dialogue.answer(*mention.place)
        index, last = self.utterances.at(mention.turn, mention.drug.start), exchange.question
        is_answered = index == last or last in self.named or self._says("asks again", last)
        if not (answer and (is_answered or answer.is_named)):
            return
        named = {k: m for at in exchange.answer[:6] for k, m in self.named.get(at, {}).items()}
        said = [] if named else exchange.answer[:2]
        polarity = exchange.polarity if verdict.no == "taking" else answer.polarity
        status = {YES: verdict.yes, NO: verdict.no}.get(polarity)
        if same := named.get(_key(medication)):
            status = same["status"] if same["cue"] else status if polarity == NO else verdict.yes
        elif self._says("replies allergy", *said):
            status = "allergy"
        elif self._says("replies stopped", *said) and not verdict.is_about_allergy:
            status = "stopped"
        elif verdict.yes == "taking" and self._says("replies sometimes", *said):
            status = "taking"
        elif polarity == MAYBE and answer.is_listed and said and verdict.yes == "stopped":
            status = "stopped"
        elif not status and exchange.polarity == YES and "or" not in self.utterances.norms(index):
            status = verdict.yes
        if status:
            self._set(medication, status, self.utterances.at(*answer.place[:2]))

    def _hear_sequel(self, index: int, medication: Medication) -> None:
        """A rash after "What happens when you take it?", or a no to "Are you still on it?"."""
        for later in range(index, min(index + 3, len(self.utterances))):
            exchange = self.dialogue.exchange_of(later)
            if later > index and later in self.named:
                return
            if not exchange or later != exchange.question or exchange.reply is None:
                continue
            if self._says("asks effect", later) and self._says("reaction", *exchange.answer[:2]):
                self._set(medication, "allergy", exchange.reply)
            elif self._says("asks still", later) and exchange.polarity == NO:
                self._set(medication, "stopped", exchange.reply)

    def _question_before(self, index: int) -> int | None:
        """The question that is being answered, past a "Which one?" or a guess at the name."""
        for asking in range(index - 1, max(index - 1 - FOLLOW_UP, -1), -1):
            if not self.utterances.is_question[asking] or self.utterances.is_filler[asking]:
                continue
            exchange = self.dialogue.exchange_of(asking)
            if self._says("asks allergy", asking) or self._says("asks taking", asking):
                is_closed = exchange and exchange.polarity == NO and index > exchange.answer[-1]
                is_pressed = "sure" in self.dialogue.spoken(index - 1)
                return None if is_closed and not is_pressed else asking
            is_guess = asking in self.named and self._is_short(asking)
            if not (is_guess or self._says("asks which", asking)):
                return asking
        return None

    def _is_short(self, index: int) -> bool:
        words = self.utterances.words(index)
        return self.dialogue.words.is_content[words.start : words.stop].sum() <= BARE

    def _hear_question(self, index: int, mention: Mention, medication: Medication) -> None:
        """A bare "Penicillin" after "Any allergies?" is an allergy, also when it is said back."""
        is_echo = self.roles[mention.turn] == CLINICIAN
        asking = None if is_echo and not self._is_short(index) else self._question_before(index)
        if asking is None:
            return
        replies, lead = range(asking + 1, index + 1), asking if is_echo else max(asking - 2, 0)
        same = self.named.get(asking, {}).get(_key(medication))
        if self._says("asks allergy", asking) and not self._says("asks both", asking):
            if mention.verdict.yes and medication["status"] == "denied":
                medication["about_allergy"] = True
            elif self._is_allergen(mention, medication):
                self._set(medication, "allergy", asking)
        elif medication["cue"]:
            return
        elif same and same["other_turn"]:
            self._set(medication, same["status"], asking)
        elif self._says("asks stopped", asking) or self._says("was prescribed", *replies):
            self._set(medication, "stopped", asking)
        elif self._says("asks taking", *range(lead, asking + 1)):
            self._set(medication, "taking", asking)

    def _is_allergen(self, mention: Mention, medication: Medication) -> bool:
        """In the answer to "Any allergies?" a drug is one, unless it is plainly said not to be."""
        if mention.verdict.is_about_allergy or medication["status"] == "other_person":
            return False
        turn, start, end = mention.place
        text = self.dialogue.words.texts[turn]
        around = fold(f"{text[max(start - 40, 0) : start]}§{text[end : end + 60]}")
        if mention.drug.label == DEVICE or medication["ingredient"] in word_set("relievers"):
            return _says("blames", around) or not (medication["cue"] or _says("treats", around))
        return _says("reacts", around) or not _says("tolerates", around)

    def _hear_offer(self, index: int, mention: Mention, medication: Medication) -> None:
        """A drug that the clinician brings up as something to take: "It's worth trying Piriton"."""
        words = self.dialogue.words
        word, end = words.between(*mention.place).start, self.utterances.end_words[index]
        first = max(int(words.turn_starts[max(mention.turn - 2, 0)]), word - OFFER_REACH)
        is_said = words.is_word[first:word] & ~words.is_noise[first:word]
        own = [at for at in range(first, word) if self.roles[words.turns[at]] == CLINICIAN]
        before = " ".join(words.norms[at] for at in own if is_said[at - first])
        after = " ".join(words.norms[word : min(end, word + OFFER_REACH)])
        if _says("begun earlier", before[-40:]) and "today" not in after:
            medication.update(status="taking", cue=medication["cue"] or medication["drug"])
            return
        said = self.dialogue.assertion(*mention.place)
        if medication["status"] not in ("taking", "hypothetical") or medication["other_turn"]:
            return
        if any((mention.verdict.yes, mention.change, said.negated, said.asked, said.past)):
            return
        offers = list(pattern("context", "offers", r"\b", r"\b").finditer(before))
        since = before[max(offers[-1].start() - 40, 0) :] if offers else before[-40:]
        is_offered = (offers or _says("offers after", after)) and " not " not in after[:50]
        if is_offered and not (_says("defers", since) or _says("already", f"{before[-60:]} §")):
            medication.update(status="starting", cue=medication["cue"] or medication["drug"])

    def _hear_dose(self, index: int, mention: Mention, medication: Medication) -> None:
        """From the answer to a question that names the drug, or to "How much?" just after it."""
        if medication["status"] == "denied" or list(self.named[index].values()) != [medication]:
            return
        for later in range(index, min(index + 4, len(self.utterances))):
            if later > index and later in self.named:
                return
            exchange = self.dialogue.exchange_of(later)
            if not exchange or later not in exchange.questions or not exchange.answer:
                continue
            question = fold(self.utterances.texts[later])
            if later == index:
                drug = moved(mention.drug, -self.utterances.starts[index])
                question = overwrite(question, [drug], DRUG_MARK)
            asks_use = later == index and mention.verdict.yes
            if asks_use or pattern("attributes", "asks dose").search(question[-REACH:]):
                if not any(each in self.named for each in exchange.answer):
                    self._add_attributes(medication, self.utterances.turns[exchange.answer[0]])
                return

    def _add_attributes(self, medication: Medication, turn: int) -> None:
        """Reads a reply as if it began with the drug's name."""
        reply = self.dialogue.words.texts[turn]
        text, drugs = f"{DRUG_MARK} {fold(reply[:REACH])}", [Drug(0, 1, INGREDIENT, None)]
        (described,) = attach(text, drugs, find_attributes(text, drugs))
        new = {name: moved(span, -2) for name, span in described.items() if not medication[name]}
        if new:
            values, offsets = quote(reply, new)
            medication.update(values, other_turn={"turn": turn, "offsets": offsets})
            if medication["status"] == "hypothetical" and {"strength", "frequency"} & set(new):
                medication["status"] = "taking"

    def _carry(self, mention: Mention, medication: Medication, previous: tuple[Place, str]) -> None:
        """A drug that is named again without a cue keeps its status. With none, it is unclear."""
        status, source = self.settled.get(_key(medication), (None, mention.turn))
        other = medication["other_turn"]
        is_decided = medication["cue"] or other
        # "What happens when you take penicillin?" does not undo the allergy.
        probes = (status, medication["status"]) == ("allergy", "taking") and not other
        if status and (not is_decided or probes):
            medication["status"] = status
            if source != mention.turn:
                medication["other_turn"] = {"turn": source, "offsets": {}}
        elif not is_decided and not (medication["strength"] or medication["frequency"]):
            (turn, _, end), listed = previous
            is_listed = turn == mention.turn and mention.drug.start - end < LIST_REACH
            # "Is the Lexapro helping?" takes it for granted.
            is_definite = self.dialogue.words.texts[mention.turn].endswith(
                DEFINITE, 0, mention.drug.start
            )
            if is_listed and listed in ("taking", "starting"):
                medication["status"] = listed
            elif is_kind(mention.drug) or not is_definite:
                medication["status"] = "unclear"
        elif other or not mention.verdict.yes:
            self.settled[_key(medication)] = medication["status"], mention.turn
