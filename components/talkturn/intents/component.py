"""`talkturn_intent_clusterer`: discovers intents in `fit`, then sets `doc._.intent`."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from talkturn.component import ConversationPipe
from talkturn.errors import TalkturnError
from talkturn.features.fingerprint import check_fingerprint
from talkturn.intents.cleaning import AUTOMATIC, PREFIXES, Cleaner
from talkturn.intents.model import IntentModel
from talkturn.intents.pretrained import Pretrained
from talkturn.intents.results import (
    Discovery,
    Message,
    Progress,
    no_progress,
    sender_role,
    tidy_names,
)
from talkturn.transcript import ensure_turns, get_column

FACTORY = "talkturn_intent_clusterer"


class IntentClusterer(ConversationPipe):
    """`min_similarity` replaces the fitted floor under which a message is unknown."""

    format_version = 2

    def __init__(self, nlp: Language, name: str, *, min_similarity: float | None = None) -> None:
        super().__init__(name)
        self.nlp, self.pretrained, self.min_similarity = nlp, Pretrained(nlp), min_similarity
        self.model: IntentModel | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.model.router.intents)) if self.model else ()

    def fit(
        self,
        messages: Iterable[str | Message],
        *,
        clusters: int | Mapping[str, int] | None = None,
        method: str = "embeddings",
        automatic: Sequence[str] = AUTOMATIC,
        prefixes: Sequence[str] = PREFIXES,
        mask: bool = True,
        names: Mapping[int, str] | None = None,
        progress: Progress = no_progress,
    ) -> Discovery:
        """`clusters` is their number in all, or for each role. If it is None, it is chosen."""
        from talkturn.intents.discovery import discover

        if isinstance(clusters, Mapping):
            clusters = {_usual_role(role): count for role, count in clusters.items()}
        elif clusters is not None:
            clusters = int(clusters)  # It may be NumPy's.
        discovery, self.model = discover(
            _as_messages(messages),
            self.pretrained,
            counts=clusters,
            method=method,
            cleaner=Cleaner(automatic, prefixes),
            mask=mask,
            names=names or {},
            progress=progress,
        )
        return discovery

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        messages: str | None = None,
        label_column: str | None = None,
        clusters: int | dict[str, int] | None = None,
        method: str = "embeddings",
        automatic: Sequence[str] = AUTOMATIC,
        prefixes: Sequence[str] = PREFIXES,
        mask: bool = True,
    ) -> None:
        """Fit on the table that `messages` names, or else on each turn of the examples."""
        from talkturn.intents.tables import read_messages

        if messages:
            found = read_messages(messages, label_column=label_column)
        else:
            found = [turn for example in get_examples() for turn in _turns(example.reference)]
        self.fit(
            found,
            clusters=clusters,
            method=method,
            automatic=automatic,
            prefixes=prefixes,
            mask=mask,
        )

    def rename(self, names: Mapping[int | str, str]) -> None:
        """Rename by cluster number or by present name. Clusters given one name are merged."""
        router = self._fitted().router
        if not set(names) <= {*router.clusters, *router.intents}:
            raise TalkturnError("Rename a cluster by its number, or by one of `labels`.")
        routes = zip(router.clusters, router.intents, strict=True)
        router.intents = tidy_names([names.get(n) or names.get(name) or name for n, name in routes])

    def route(self, messages: Iterable[str | Message]) -> list[dict[str, Any]]:
        """What `doc._.intent` would be for each message, without making Docs."""
        model = self._fitted()
        check_fingerprint(model.fingerprint, self.pretrained.sources.digest, self.name)
        return model.route(_as_messages(messages), self.pretrained, floor=self.min_similarity)

    def annotate(self, doc: Doc) -> None:
        doc._.intent = self.route([_message(doc)])[0]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            for doc, intent in zip(docs, self.route(map(_message, docs)), strict=True):
                doc._.intent = intent
                yield doc

    def get_state(self) -> dict[str, Any]:
        return self.model.get_state() if self.model else {}

    def set_state(self, state: dict[str, Any]) -> None:
        self.model = IntentModel.from_state(state)

    def migrate(
        self, state: dict[str, Any], saved_format: int, *, stock: str | None
    ) -> dict[str, Any]:
        """Format 1 has no fingerprint. The featurizer checks that its sources are the released."""
        return state | {"fingerprint": {}}

    def _fitted(self) -> IntentModel:
        if self.model is None:
            raise TalkturnError(
                f"The component '{self.name}' is not trained. Call its fit() with your messages, "
                "or run `talkturn intents --out`."
            )
        return self.model


@Language.factory(
    FACTORY, default_config={"min_similarity": None}, requires=[], assigns=["doc._.intent"]
)
def make_intent_clusterer(
    nlp: Language, name: str, min_similarity: float | None
) -> IntentClusterer:
    return IntentClusterer(nlp, name, min_similarity=min_similarity)


def _as_messages(messages: Iterable[Any]) -> list[Message]:
    """A missing value, as pandas gives for an empty cell, is an empty message."""
    if isinstance(messages, str) or hasattr(messages, "columns"):
        raise TalkturnError("Give a list of messages. For a table, use read_messages(table).")
    found = (
        item if isinstance(item, Message) else Message(item if isinstance(item, str) else "")
        for item in messages
    )
    return [replace(m, role=_usual_role(m.role)) if m.role else m for m in found]


def _usual_role(role: str) -> str:
    return sender_role(role) or role


def _message(doc: Doc) -> Message:
    turns = _turns(doc)
    role = turns[0].role if turns else None
    # Only a role's name is a speaker here: "Refill: lisinopril" keeps its first word.
    text = " ".join(turn.text for turn in turns if turn.role == role) if role else doc.text
    return Message(text, role)


def _turns(doc: Doc) -> list[Message]:
    ensure_turns(doc)
    return list(map(Message, get_column(doc, "text"), get_column(doc, "role")))
