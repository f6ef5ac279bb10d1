"""From messages to the distinct texts of each role, and the sample of them that is clustered."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from talkturn.errors import TalkturnError
from talkturn.intents.results import Message
from talkturn.intents.scores import commonest
from talkturn.transcript import PATIENT

SAMPLE_SIZE = 6_000
FEWEST_MESSAGES_OF_A_ROLE = 10
MOST_CLUSTERS = 500

# For all the messages; or for each role; or None, to have it chosen.
Counts = int | Mapping[str, int] | None


@dataclass(slots=True)
class Wording:
    """The messages of one role that read the same once they are masked."""

    role: str | None
    text: str
    rows: list[int] = field(default_factory=list)
    label: str | None = None

    @property
    def weight(self) -> int:
        """A thousand copies of "thanks" deserve a cluster, but not a hundred clusters."""
        return len(self.rows).bit_length()


def model_roles(roles: Sequence[str | None], counts: Counts) -> list[str | None]:
    """The role whose model takes each message. A rare role joins the commonest."""
    sizes = Counter(roles)
    large = [role for role in sorted(sizes, key=str) if sizes[role] >= FEWEST_MESSAGES_OF_A_ROLE]
    if not large or (isinstance(counts, int) and counts < len(large)):
        return [None] * len(roles)
    largest = max(large, key=sizes.__getitem__)
    return [role if role in large else largest for role in roles]


def group_wordings(
    messages: Sequence[Message], masked: Mapping[int, str], counts: Counts
) -> dict[str | None, list[Wording]]:
    """`masked` has the rows that were kept. Sorting makes the rows' order count for nothing."""
    roles = model_roles([messages[row].role for row in masked], counts)
    rows_of = defaultdict(list)
    for role, (row, text) in zip(roles, masked.items(), strict=True):
        rows_of[role, text].append(row)
    groups = defaultdict(list)
    for role, text in sorted(rows_of, key=lambda key: (key[0] != PATIENT, str(key[0]), key[1])):
        rows = sorted(rows_of[role, text], key=lambda row: messages[row].text)
        labels = Counter(label for row in rows if (label := messages[row].label))
        label = commonest(labels) if labels else None
        groups[role].append(Wording(role, text, rows, label))
    return dict(groups)


def draw_sample(wordings: Sequence[Wording]) -> tuple[list[Wording], list[Wording]]:
    """The sample and the rest. Labelled wordings come first, then the more often sent."""
    waits = np.random.default_rng(0).exponential(size=len(wordings))
    waits /= [len(wording.rows) for wording in wordings]
    order = np.lexsort((waits, np.array([wording.label is None for wording in wordings])))
    sample, rest = (np.sort(part) for part in np.split(order, [SAMPLE_SIZE]))
    return [wordings[index] for index in sample], [wordings[index] for index in rest]


def share_clusters(counts: Counts, sizes: Mapping[str | None, int]) -> dict[str | None, int | None]:
    """How many clusters each role gets. It is never more than its number of wordings."""
    asked = [counts] if isinstance(counts, int) else list((counts or {}).values())
    if not all(1 <= count <= MOST_CLUSTERS for count in asked):
        raise TalkturnError(f"The number of clusters must be from 1 to {MOST_CLUSTERS}.")
    if isinstance(counts, int):
        shares = dict.fromkeys(sizes, 1)
        for _ in range(min(counts, sum(sizes.values())) - len(sizes)):
            hungry = [role for role in sizes if shares[role] < sizes[role]]
            # Twice the messages do not bring twice the intents.
            shares[max(hungry, key=lambda role: sizes[role] ** 0.5 / (shares[role] + 0.5))] += 1
        return dict(shares)
    by_role: dict[str | None, int] = dict((counts or {}).items())
    if absent := sorted(map(str, by_role.keys() - sizes.keys())):
        raise TalkturnError(
            f"Fewer than {FEWEST_MESSAGES_OF_A_ROLE} messages have the role {absent[0]}, so it "
            "has no clusters of its own. Give one number of clusters for all the messages."
        )
    return {role: min(by_role[role], n) if role in by_role else None for role, n in sizes.items()}
