"""The closed sets of words that tell a plain denial of suicidal thoughts from a qualified one."""

from collections.abc import Sequence


def _phrases(listing: str) -> tuple[str, ...]:
    return tuple(sorted((f" {p.strip()} " for p in listing.split("|")), key=len, reverse=True))


_ASIDES = _phrases(
    """oh|well|god|gosh|goodness|heavens|lord|good|honestly|hmm|mm|sir|ma'am|doctor|doc|dear|
    thankfully|thank|really|i mean|of course|absolutely|definitely|certainly|jesus|christ|okay"""
)
_NOES = _phrases(
    """no|never|none|neither|nothing|not|ever|at all|not really|not once|not anymore|not any more|
    not me|not in the slightest|like that|of that|of the sort|of the kind|no way|not in years|
    not for years|not that i can think of|not even close|i have not|i do not|i am not|i have never|
    i never have|i would never|i could never|i would not|i can not say i have|i do not think so"""
)
_YESES = _phrases(
    "yes|i do|i am|i can|i will|they have|it has|they are|it is|absolutely|definitely|mm hmm"
)
# What may come straight after a "no": a new clause, and not a limit such as "not at work".
_OPENS = "i my it there we they he she life things why what for because just and thoughts too"
# These leave some thoughts undenied: other times, other degrees, or all but the act.
_LIMITS = _phrases(
    """yes|maybe|perhaps|sometimes|occasionally|often|rarely|hardly|mostly|usually|usual|twice|
    seriously|exactly|as such|until|unless|except|apart from|other than|only when|only if|only at|
    yet|today|tonight|yesterday|right now|at the moment|this morning|since|last night|last week|
    more than|far from|not sure|rule out|told anyone|stop|stops|guts|courage|nerve|brave|coward|
    act on|handle|lie|lying|lied|not true|supposed to say|want to hear|would not tell|
    officially|on paper|write|more like|try not|tempted|i tried|i have tried|
    last month|stopped|already|decided|cutting|anything else|say that"""
)
_THOUGHTS = frozenset(["thoughts", "thought", "feelings", "urges", "urge", "ideas", "ideation"])
_EASED = frozenset(["gone", "stopped", "eased", "passed", "lifted", "settled", "cleared", "left"])
_OTHERS = _phrases("other people|others|else|homicidal|anyone|someone|somebody|anybody|the baby")
_SELF = ("yourself", "himself", "herself", "self", "suicid", "life", "dead", "die", "dying", "liv")
_PRESUPPOSES = _phrases(
    """promise|stop|stops|stopping|control|resist|less|worse|any better|fewer|told|act on|
    will not|when you do not|without thinking|free"""
)
_TELLING = frozenset(["tell", "told", "call", "ring", "know", "mind"])


def _joined(words: Sequence[str]) -> str:
    return f" {' '.join(words)} "


def _has(words: Sequence[str], phrases: tuple[str, ...]) -> bool:
    text = _joined(words)
    return any(phrase in text for phrase in phrases)


def _after(words: Sequence[str], answers: tuple[str, ...]) -> list[str] | None:
    """What follows an opening run of answers and asides; None if there is no such answer."""
    text, answered = _joined(words), False
    while phrase := next((p for p in (*answers, *_ASIDES) if text.startswith(p)), None):
        text, answered = text[len(phrase) - 1 :], answered or phrase in answers
    return text.split() if answered else None


def is_limited(words: Sequence[str]) -> bool:
    only_the_plan = not {"plan", "plans"}.isdisjoint(words) and _THOUGHTS.isdisjoint(words)
    return _has(words, _LIMITS) or (only_the_plan and "no plan" in _joined(words))


def is_only_no(words: Sequence[str]) -> bool:
    return _after(words, _NOES) == []


def is_only_yes(words: Sequence[str]) -> bool:
    return _after(words, _YESES) == []


def is_plain(
    words: Sequence[str], *, names_it: bool, yes_denies: bool, set_apart: bool = False
) -> bool:
    """`names_it` if the words speak of suicide themselves; `yes_denies` after "Are you safe?".

    `set_apart` if punctuation ends the opening "no".
    """
    rest = _after(words, _YESES if yes_denies else _NOES)
    if rest is None:
        return names_it and not is_limited(words)
    said = words[: len(words) - len(rest)]
    # "I have never" and "I would not" run on into their verb.
    runs_on = said[-3:-2] == ["i"] or said[-1] == "yes"
    set_apart &= said[-1] not in ("not", "nothing", "none")
    stands = not rest or names_it or set_apart or runs_on or rest[0] in _OPENS.split()
    return stands and not is_limited(rest if yes_denies else words) and rest[:1] != ["not"]


def asks_if_over(words: Sequence[str]) -> bool:
    """As in "Have the thoughts gone away?", where "no" affirms them."""
    first = next((at for at, word in enumerate(words) if word in _THOUGHTS), len(words))
    has_subject = not {"the", "those", "these", "your"}.isdisjoint(words[:first])
    ending = words[first:][-3:]
    return (
        has_subject
        and (not _EASED.isdisjoint(ending) or "behind" in ending)
        and not ({"were", "was", "be", "being", "you"} & set(ending[:-1]))
    )


def asks_of_others(words: Sequence[str]) -> bool:
    """Harm to other people is not this item."""
    harms = any(word.startswith(("hurt", "harm", "kill", "homicid")) for word in words)
    return harms and _has(words, _OTHERS) and not any(word.startswith(_SELF) for word in words)


def takes_them_for_granted(words: Sequence[str]) -> bool:
    """As in "Can you control the thoughts?", where "no" denies something else."""
    return _has(words, _PRESUPPOSES)


def asks_of_telling(words: Sequence[str]) -> bool:
    """As in "Would you tell me if you were suicidal?", which no answer settles."""
    text = _joined(words)
    supposes = " would you " in text and " if " in text and not _TELLING.isdisjoint(words)
    return supposes or " anyone know " in text
