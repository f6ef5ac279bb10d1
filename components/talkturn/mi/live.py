"""Codes and the forecast while a conversation goes on."""

from collections import deque
from dataclasses import dataclass
from typing import Any, cast

from spacy.language import Language

from talkturn.dialogue.component import set_utterances
from talkturn.errors import TalkturnError
from talkturn.features import find_featurizer
from talkturn.mi.forecast.component import Outcome
from talkturn.mi.forecast.history import History
from talkturn.transcript import ROLES, Conversation, Turn, get_column, make_doc, role_of

# The coder sees this many turns, so that a turn costs the same however late it comes.
WINDOW = 8
CODED_COLUMNS = ("code", "subcode", "code_confidence", "utterances")


@dataclass(frozen=True)
class LiveTurn:
    index: int
    role: str
    code: str | None
    subcode: str | None
    code_confidence: float | None
    change_talk_next: float | None
    utterances: list[dict[str, Any]]


class LiveConversation:
    """Takes one turn at a time. Forecasts equal those of `nlp` on the whole transcript."""

    def __init__(self, nlp: Language) -> None:
        if missing := {"talkturn_mi_coder", "talkturn_outcome"} - set(nlp.component_names):
            raise TalkturnError(f"The pipeline lacks {' and '.join(sorted(missing))}.")
        self._nlp, self._coder = nlp, nlp.get_pipe("talkturn_mi_coder")
        self._outcome = cast(Outcome, nlp.get_pipe("talkturn_outcome"))
        self._featurizer = find_featurizer(nlp)
        self.reset()
        self.add("Clinician", "Hello.")  # Loads what is lazy, so that the first turn is quick too.
        self.reset()

    def reset(self) -> None:
        """Start a new conversation."""
        self._window: deque[Turn] = deque(maxlen=WINDOW)
        self._history, self._count = History(), 0

    def add(self, speaker: str, text: str, *, role: str | None = None) -> LiveTurn:
        """`role` is needed where the speaker's name does not give it."""
        role = role_of(role or speaker)
        if role is None:
            raise TalkturnError(f"This speaker needs a role, one of: {', '.join(ROLES)}.")
        self._window.append(Turn(speaker, text.strip(), role=role))
        # The coder takes a last turn for a goodbye, so the earlier turns follow it again, mirrored.
        turns, now = list(self._window), len(self._window) - 1
        doc = make_doc(self._nlp, Conversation("live", turns + turns[-2::-1]))
        set_utterances(doc)
        self._coder(self._featurizer(doc))
        coded = {key: get_column(doc, key)[now] for key in CODED_COLUMNS}
        signals = self._outcome.signals([doc])[0][[now]]
        [forecast] = self._outcome.forecast(signals, [role], self._history)
        self._count += 1
        return LiveTurn(self._count - 1, role, **coded, change_talk_next=forecast)
