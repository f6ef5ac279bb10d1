"""When chances are high enough to report."""

from math import log

from talkturn.phq9.items import DENIED, ITEM_NAMES, PRESENT, STATUSES, SUICIDE, UNCLEAR

Chances = dict[str, float]

# A long conversation has many more openings for a false finding than a short message, so the bar
# rises between these numbers of passages. It rises most where no lexicon phrase backs the finding.
SHORT, LONG = 4, 60
BAR_WHEN_SHORT, SUICIDE_BAR_WHEN_SHORT = 0.17, 0.14
BAR_WHEN_LONG = {"symptom": 0.55, "well": 0.55, "topic": 0.65, None: 0.85}
# Once a conversation has shown one of these, a faint sign of anything else is more likely real.
DISTRESS = [ITEM_NAMES.index(item) for item in ("interest", "mood", "worth", "suicide")]
BEYOND_DOUBT, RISE_IN_DISTRESS = 0.9, 0.7
# Above this bar, a symptom that clears it only with the chances of other statuses is unclear.
HIGH_BAR = 0.5
# Suicidal thoughts that miss the bar are still shown, as unclear, from this chance on.
SUICIDE_POSSIBLE = 0.5
# A denial of suicidal thoughts is unclear if the opposite is this likely.
SUICIDE_DOUBT = 0.2


def bar(item: int, kind: str | None, length: int, *, in_distress: bool) -> float:
    """The least chance to report, by the kind of phrase found and the number of passages."""
    lowest = SUICIDE_BAR_WHEN_SHORT if item == SUICIDE else BAR_WHEN_SHORT
    share = min(max(log(length / SHORT) / log(LONG / SHORT), 0), 1)
    share *= RISE_IN_DISTRESS if in_distress else 1
    return lowest + share * (BAR_WHEN_LONG[kind] - lowest)


def decide(item: int, chances: Chances, least: float) -> tuple[str, float] | None:
    """The likeliest status and its chance, if the statuses together reach `least`."""
    total = sum(chances.get(status, 0) for status in STATUSES)
    if total < least:
        is_possible = item == SUICIDE and chances.get(PRESENT, 0) >= SUICIDE_POSSIBLE
        return (UNCLEAR, chances[PRESENT]) if is_possible else None
    status = max(STATUSES, key=lambda status: chances.get(status, 0))
    if item != SUICIDE and status == PRESENT and least > max(chances[PRESENT], HIGH_BAR):
        return UNCLEAR, chances[PRESENT]
    if item == SUICIDE and status != PRESENT and total < SUICIDE_POSSIBLE:
        return None  # The low bar is for not missing such thoughts, never for denying them.
    if item == SUICIDE and status == DENIED and chances.get(PRESENT, 0) >= SUICIDE_DOUBT * total:
        return UNCLEAR, chances[PRESENT]
    return status, chances[status]
