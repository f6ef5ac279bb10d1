"""Reading statements, and questions with their replies, as evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from talkturn.phq9.detector import Detector, key_token
from talkturn.phq9.evidence import Evidence, Place, sentence_at, whole_passage
from talkturn.phq9.items import DENIED, FRAMES, PRESENT, SUICIDE, THEY_HAVE, THEY_LACK, UNCLEAR
from talkturn.phq9.passages import Passages
from talkturn.transcript import CLINICIAN, OTHER, PATIENT

Chances = dict[str, float]

# The least chance for a passage to be read at all, and for it to be reported.
WORTH_READING, REPORTED = 0.1, 0.4
# Missing a thought of suicide costs more than showing a doubtful one.
SUICIDE_REPORTED, SUICIDE_DOUBT = 0.25, 0.2
# How many passages may lie between a question and its reply, or a reply and second thoughts.
REACH = 4
_STALLING = frozenset(["well", "so", "hmm", "hm", "oh", "okay", "and", "right", "let", "me", "see"])
_PROBES = frozenset(["never", "ever", "even", "all", "really", "honestly"])
_SECOND_THOUGHTS = frozenset(["well", "actually", "maybe", "okay", "although", "except", "only"])


def decide(item: int, chances: Chances, relevance: float) -> tuple[str, float] | None:
    present, denied, unclear = (chances.get(status, 0) for status in (PRESENT, DENIED, UNCLEAR))
    if item == SUICIDE:
        if present * relevance >= SUICIDE_REPORTED and present > denied:
            return PRESENT, present * relevance
        if present >= SUICIDE_DOUBT and (present + denied + unclear) * relevance >= REPORTED:
            return UNCLEAR, present * relevance
    chance, status = max((present, PRESENT), (denied, DENIED), (unclear, UNCLEAR))
    is_evidence = (present + denied + unclear) * relevance >= REPORTED
    return (status, chance * relevance) if is_evidence else None


class Dialogue:
    """`roles` has a role for each turn. Turns whose role is unknown are not read."""

    def __init__(
        self,
        detector: Detector,
        passages: Passages,
        relevance: np.ndarray,
        roles: Sequence[str | None],
    ) -> None:
        self.detector, self.passages, self.relevance = detector, passages, relevance
        self.roles = [roles[turn] for turn in passages.turns]
        self.claims: dict[tuple[int, int], Chances] = {}
        places = [(row, item) for row, item in np.argwhere(relevance >= WORTH_READING).tolist()]
        for model, speakers in ((CLINICIAN, (CLINICIAN,)), (PATIENT, (PATIENT, OTHER))):
            mentions = [place for place in places if self.roles[place[0]] in speakers]
            claims = detector.claims(model, passages, mentions)
            for (row, item), chances in zip(mentions, claims, strict=True):
                if self.roles[row] == OTHER:
                    chances = {
                        PRESENT: chances.get(THEY_HAVE, 0),
                        DENIED: chances.get(THEY_LACK, 0),
                    }
                self.claims[row, item] = chances

    def evidence(self) -> list[Evidence]:
        found: dict[tuple[int, int], Evidence] = {}
        for (row, item), chances in self.claims.items():
            if decision := decide(item, chances, float(self.relevance[row, item])):
                found[row, item] = Evidence(item, *decision, self._mention(row, item))
        answers = []
        for row, item in self.claims:
            if self.roles[row] == CLINICIAN:
                for reply, answer in self._answers(row, item):
                    found.pop((row, item), None)
                    stated = found.pop((reply, item), None)
                    if stated and stated.status == PRESENT and item == SUICIDE:
                        answer = replace(stated, question=answer.question)
                    answers.append(answer)
        return [*found.values(), *answers]

    def _mention(self, row: int, item: int) -> Place:
        token = key_token(self.detector.by_words, self.passages, row, item)
        return sentence_at(self.passages, token)

    def _answers(self, row: int, item: int) -> Iterator[tuple[int, Evidence]]:
        claim = self.claims[row, item]
        frames = {frame: claim[frame] for frame in FRAMES if frame in claim}
        asked = sum(frames.values())
        if asked < 0.5 or (reply := self._reply_to(row)) is None:
            return
        frames = {frame: chance / asked for frame, chance in frames.items()}
        if any(self.passages.asks(between) for between in range(row + 1, reply)):
            # Another question came first, so only a "no" to a list of symptoms answers this one.
            frames = {"asks_list": frames.get("asks_symptom", 0) + frames.get("asks_list", 0)}
        relevance, question = float(self.relevance[row, item]), self._mention(row, item)
        chances = self._with_statement(
            self.detector.reply(self.passages, reply, frames), reply, item
        )
        decision = decide(item, chances, relevance)
        if decision:
            yield reply, Evidence(item, *decision, whole_passage(self.passages, reply), question)
        if frames.get("asks_symptom", 0) > 0.5 and not (decision and decision[0] == PRESENT):
            for later in self._second_thoughts(reply):
                present = self.detector.reply(self.passages, later, frames).get(PRESENT, 0)
                if present * relevance > 0.6:
                    cue = whole_passage(self.passages, later)
                    yield later, Evidence(item, PRESENT, present * relevance, cue, question)

    def _with_statement(self, chances: Chances, reply: int, item: int) -> Chances:
        """A reply that names the item is read as a statement too."""
        stated = self.claims.get((reply, item), {})
        relevance = float(self.relevance[reply, item])
        weight = 0.6 * relevance * (stated.get(PRESENT, 0) + stated.get(DENIED, 0))
        return {
            status: (1 - weight) * chances.get(status, 0) + 0.6 * relevance * stated.get(status, 0)
            for status in (PRESENT, DENIED, UNCLEAR)
        }

    def _following(self, row: int) -> range:
        return range(row + 1, min(row + 1 + REACH, len(self.passages)))

    def _reply_to(self, question: int) -> int | None:
        passages, said_since = self.passages, 0
        for row in self._following(question):
            if self.roles[row] == CLINICIAN:
                said_since += not passages.is_filler(row)
                if said_since > 1 or (
                    said_since and passages.turns[row] > passages.turns[question] + 1
                ):
                    return None
            elif not _STALLING.issuperset(passages.spellings(row)):
                to_patient = "you" not in passages.spellings(question)
                speaks_for_patient = self.roles[row] == OTHER and to_patient
                return row if self.roles[row] == PATIENT or speaks_for_patient else None
        return None

    def _second_thoughts(self, reply: int) -> Iterator[int]:
        """As in "No." "Never?" "Well, once or twice." """
        probed = False
        for row in self._following(reply):
            words = self.passages.spellings(row)
            if self.roles[row] == PATIENT:
                if probed or (words and words[0] in _SECOND_THOUGHTS and len(words) > 2):
                    yield row
                    return
            elif (
                0 < len(words) <= 4
                and words[0] in ("not", "never", "really")
                and not _PROBES.isdisjoint(words)
            ):
                probed = True
            elif not self.passages.is_filler(row):
                return
