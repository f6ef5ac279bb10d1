"""`doc._.facts` written compactly: `Denied: fever [13], wheeze [21]`."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from spacy.tokens import Doc

from talkturn.dialogue import Place, stem
from talkturn.summary.figures import with_figures
from talkturn.summary.selection import Entry, Item
from talkturn.summary.statements import Statements

COMPLAINT, SYMPTOMS, HISTORY = "Complaint", "Symptoms", "History and lifestyle"
ALLERGIES, MEDICATIONS = "Allergies", "Medications"
EXAMINATION, PLAN, ADVICE = "Examination and results", "Assessment and plan", "Safety advice"
# Values are in mean words of a visit. What always has its place outweighs any quotation.
ESSENTIAL, DECIDING = 1000.0, 200.0
Fact = Mapping[str, Any]


class FactList(NamedTuple):
    """Lists of a lower `rank` come first. Quotations have rank 1."""

    section: str
    heading: str
    value: float
    rank: int = 0


LISTS = {
    ("symptom", "present"): FactList(SYMPTOMS, "Reports", 12),
    ("symptom", "unclear"): FactList(SYMPTOMS, "Unclear", 3, 2),
    ("symptom", "past"): FactList(SYMPTOMS, "Past", 3, 3),
    ("symptom", "denied"): FactList(SYMPTOMS, "Denied", 4.5, 4),
    ("history", "present"): FactList(HISTORY, "Past medical history", 14),
    ("history", "past"): FactList(HISTORY, "Past", 10),
    ("history", "denied"): FactList(HISTORY, "Denied", 3, 4),
    ("family", "present"): FactList(HISTORY, "Family history", 14),
    ("family", "past"): FactList(HISTORY, "Family history", 14),
    ("family", "denied"): FactList(HISTORY, "Denied in family", 4, 5),
    ("social", "present"): FactList(HISTORY, "Social history", 12),
    ("social", "past"): FactList(HISTORY, "Past", 12),
    ("social", "denied"): FactList(HISTORY, "Denied", 5, 4),
    ("allergy", "present"): FactList(ALLERGIES, "Allergic", 4 * ESSENTIAL),
    ("allergy", "unclear"): FactList(ALLERGIES, "Unclear", 2 * ESSENTIAL, 2),
    ("allergy", "denied"): FactList(ALLERGIES, "Denied", ESSENTIAL, 3),
    ("medication", "taking"): FactList(MEDICATIONS, "Taking", ESSENTIAL),
    ("medication", "starting"): FactList(MEDICATIONS, "Starting", ESSENTIAL),
    ("medication", "stopped"): FactList(MEDICATIONS, "Stopped", ESSENTIAL),
    ("medication", "unclear"): FactList(MEDICATIONS, "Unclear", 4, 4),
    ("medication", "denied"): FactList(MEDICATIONS, "Denied", 3, 5),
    ("impression", "present"): FactList(PLAN, "Impression", ESSENTIAL),
    ("impression", "unclear"): FactList(PLAN, "Considered", ESSENTIAL),
    ("order", "present"): FactList(PLAN, "Orders", ESSENTIAL, 2),
}
CHIEF_COMPLAINT = FactList(COMPLAINT, "Chief complaint", 2 * ESSENTIAL)
# Lists of one rank keep the order above, with what is past after what is present.
HEADINGS = sorted(
    (each.heading for each in (CHIEF_COMPLAINT, *LISTS.values())), key=lambda name: name == "Past"
)
# These names say nothing without the speaker's words.
_EMPTY_NAMES = (
    "lives with",
    "occupation",
    "exercise habit",
    "surgery",
    "diet",
    "last menstrual period",
)
_EMPTY_DENIALS = ("lives with", "lives alone", "occupation", "diet", "exercise habit", "pain")
# The details that follow a name, and those that stand in brackets.
_FOLLOWING = {"medication": ("dose", "frequency"), "order": ("dose", "frequency", "when")}
_BRACKETED = {
    "symptom": ("site", "severity", "onset"),
    "history": ("onset", "when"),
    "family": ("relative",),
    "social": ("amount", "when"),
    "allergy": ("reaction",),
}
_HESITATION = re.compile(
    r"^(?:um|uh),? |,? \b(?:um|uh|erm)\b(?: ?,)?|\b(\w+) (?=\1\b)(?<!twenty )| (?=[,.])|[.,-]+$",
    re.IGNORECASE,
)
_CAPITAL = re.compile(r"^(?:An?|On|This|About|For|Since|Last|In|Over|Just|Maybe)(?= [a-zA-Z]{2})")


def listed_facts(doc: Doc) -> list[Fact]:
    """Thoughts of suicide are left to `talkturn_phq9`, where it has found any evidence."""
    is_quoted = (doc._.phq9 or {}).get("suicide", {}).get("evidence")
    facts = doc._.facts or ()
    return [
        f for f in facts if not (is_quoted and f["kind"] == "symptom" and "suicid" in f["name"])
    ]


def _place(span: Fact) -> Place:
    return Place(span["turn"], span["start_char"], span["end_char"])


def mentions_of(fact: Fact, statements: Statements) -> list[int]:
    """The statements that hold any of its evidence."""
    return sorted({at for span in fact["evidence"] for at in statements.holders(_place(span))})


def holders_of(fact: Fact, statements: Statements) -> list[int]:
    """The statement that best says it, or those that answer the question about it."""
    return statements.holders(_place(fact["quote"])) or mentions_of(fact, statements)


def has_list(fact: Fact) -> bool:
    is_empty = fact["name"] in (_EMPTY_DENIALS if fact["status"] == "denied" else _EMPTY_NAMES)
    return (fact["kind"], fact["status"]) in LISTS and not is_empty


def describe(fact: Fact, *, is_complaint: bool = False) -> str:
    """A medicine keeps the name by which it was called, and a complaint or an illness has both."""
    kind, details = fact["kind"], fact["details"]
    name = fact["said"] if kind == "medication" or _is_drug_allergy(fact) else fact["name"]
    if fact["status"] == "denied":
        return _tidy(name)
    stopped = fact["status"] == "stopped"
    words = [name, *(details.get(key) for key in _FOLLOWING.get(kind, ()) if not stopped)]
    notes = [details.get(key) for key in _BRACKETED.get(kind, ())]
    if kind == "symptom" and name.split()[0] == (details.get("site") or "").rpartition(" ")[2]:
        # "Left knee pain", and not "knee pain (left knee)".
        words[0] = name = f"{notes.pop(0)} {name.partition(' ')[2]}"
    said = fact["said"] or ""
    is_condition = kind in ("history", "family") and said.count(" ") < 2
    if (is_complaint or is_condition) and _is_other_wording(said, name):
        notes = [said, *(note for note in notes if note and note not in said)]
    change = details.get("change")
    if kind == "medication" and change in ("increased", "decreased", "changed"):
        notes.append(
            f"{change} from {details['previous_dose']}" if "previous_dose" in details else change
        )
    elif kind == "medication" and change in ("stopped", "refilled"):
        notes.append("at this visit" if stopped else change)
    text = " ".join(
        _tidy(word) for word in words if word and (word is name or word.lower() not in name.lower())
    )
    noted = ", ".join(_tidy(note) for note in notes if note and note.lower() not in text.lower())
    return with_figures(f"{text} ({noted})" if noted else text)


def stems_of(fact: Fact) -> set[str]:
    """Of the words that its entry says, or stands for."""
    keys = (*_FOLLOWING.get(fact["kind"], ()), *_BRACKETED.get(fact["kind"], ()))
    return _stems(
        " ".join(
            [fact["name"], fact["said"] or "", *(fact["details"].get(key) or "" for key in keys)]
        )
    )


def _stems(text: str) -> set[str]:
    return set(map(stem, re.findall(r"\w+", text.lower())))


def _is_other_wording(said: str, name: str) -> bool:
    """ "Winded" for "shortness of breath", but not "nauseated" for "nausea"."""
    known = {word[:5] for word in [*name.lower().split(), "my", "the", "in", "of", "a"]}
    return len(words := said.lower().split()) <= 8 and any(word[:5] not in known for word in words)


def _is_drug_allergy(fact: Fact) -> bool:
    return fact["kind"] == "allergy" and fact["type"] == "drug" and fact["name"] != "drug allergy"


def _tidy(text: str) -> str:
    text = _CAPITAL.sub(lambda word: word[0].lower(), text)
    return _HESITATION.sub("", " ".join(text.split())).replace('"', "'")


def _settling_turn(fact: Fact) -> int:
    """The turn that best says it, or the answer if that turn only asks."""
    turn = fact["quote"]["turn"]
    answers = [later for later in fact["turns"] if turn < later <= turn + 2]
    return answers[0] if answers else turn


def fact_item(fact: Fact, *, is_complaint: bool = False) -> Item | None:
    """None for a fact that is better quoted."""
    if not has_list(fact):
        return None
    listed = CHIEF_COMPLAINT if is_complaint else LISTS[fact["kind"], fact["status"]]
    turns, value = fact["turns"], listed.value
    cited = [turns[0], turns[-1]] if "previous_dose" in fact["details"] else [_settling_turn(fact)]
    if fact["red_flag"]:
        value = max(value, 2 * value if fact["status"] == "denied" else DECIDING)
    entry = Entry(
        listed.heading,
        f"{describe(fact, is_complaint=is_complaint)} [{','.join(map(str, dict.fromkeys(cited)))}]",
        list(turns),
    )
    rank = listed.rank, HEADINGS.index(listed.heading), turns[0]
    return Item(listed.section, entry, value, len(entry.text.split()), rank=rank)
