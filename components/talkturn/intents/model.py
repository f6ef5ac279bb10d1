"""All that routing needs. This is what a pipeline saves, and it holds no message."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from talkturn.errors import TalkturnError
from talkturn.features.fingerprint import Fingerprint
from talkturn.intents.cleaning import Cleaner
from talkturn.intents.pretrained import Pretrained
from talkturn.intents.results import UNKNOWN, Message, no_intent
from talkturn.intents.router import Router, Territory
from talkturn.intents.space import Observed, Space

CHUNK = 500
_BETWEEN_REQUESTS = re.compile(r"(?<=[.?!;]) |,? (?:and also|also,|and (?=(?:can|could) ))")
_FEWEST_WORDS, _SURE = 4, 0.6


@dataclass
class IntentModel:
    cleaner: Cleaner
    masking: str
    space: Space
    router: Router
    territory: Territory
    fingerprint: Fingerprint

    def route(
        self, messages: Sequence[Message], pretrained: Pretrained, *, floor: float | None = None
    ) -> list[dict[str, Any]]:
        """A result for each message, which depends on that message alone."""
        mask = pretrained.masker(self.masking)
        cleaned = [self.cleaner.clean(message.text) for message in messages]
        results = [no_intent(removed=removed) for _, removed in cleaned]
        wholes = [(row, mask(text)) for row, (text, removed) in enumerate(cleaned) if not removed]
        parts = [(row, part) for row, text in wholes for part in _requests(text)]

        def route_each(texts: list[tuple[int, str]]) -> Iterator[tuple[int, dict[str, Any]]]:
            for first in range(0, len(texts), CHUNK):
                rows, chunk = zip(*texts[first : first + CHUNK], strict=True)
                roles = [messages[row].role for row in rows]
                yield from zip(
                    rows, self._route(pretrained.observe(chunk), roles, floor), strict=True
                )

        for row, result in route_each(wholes):
            results[row] = result
        for row, part in route_each(parts):
            is_new = part["intent"] not in (results[row]["intent"], *results[row]["secondary"])
            if is_new and (part["confidence"] or 0) >= _SURE:
                results[row]["secondary"].append(part["intent"])
        return results

    def _route(
        self, observed: Observed, roles: list[str | None], floor: float | None
    ) -> Iterator[dict[str, Any]]:
        if not self.space.fits(observed):
            raise TalkturnError("These intents were found with another encoder or other vectors.")
        results = self.router.route(self.space.embed(observed), roles)
        similarities = self.territory.similarities(self.space.uncentred(observed))
        for result, similarity in zip(results, similarities, strict=True):
            outlier = similarity < (self.territory.floor if floor is None else floor)
            known = no_intent(UNKNOWN) if outlier else result
            yield known | {"similarity": similarity, "outlier": outlier}

    def get_state(self) -> dict[str, Any]:
        return {
            "cleaner": {"automatic": self.cleaner.automatic, "prefixes": self.cleaner.prefixes},
            "masking": self.masking,
            "space": vars(self.space),
            "router": vars(self.router),
            "territory": vars(self.territory),
            "fingerprint": self.fingerprint,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        cleaner, space = Cleaner(**state["cleaner"]), Space(**state["space"])
        router, territory = Router(**state["router"]), Territory(**state["territory"])
        return cls(cleaner, state["masking"], space, router, territory, state["fingerprint"])


def _requests(text: str) -> list[str]:
    """The sentences of a message that may ask for several things."""
    parts = [part.rstrip(" .!?;") for part in _BETWEEN_REQUESTS.split(text)]
    parts = [part for part in parts if len(part.split()) >= _FEWEST_WORDS]
    return list(dict.fromkeys(parts)) if len(parts) > 1 else []
