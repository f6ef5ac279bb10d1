"""All the facts of a conversation."""

from typing import Any

from spacy.tokens import Doc

from talkturn import dialogue
from talkturn.facts.allergies import find_allergies
from talkturn.facts.assessment import find_advice, find_findings, find_impressions
from talkturn.facts.details import add_details, correct_side, mark_complaint
from talkturn.facts.fact import as_json
from talkturn.facts.medicines import read_medicines, reconcile
from talkturn.facts.mentions import find_mentions
from talkturn.facts.merging import merge
from talkturn.facts.orders import find_orders
from talkturn.facts.statuses import read_mentions
from talkturn.facts.visit import Visit
from talkturn.facts.vocabulary import Vocabulary
from talkturn.transcript import get_column


def find_facts(doc: Doc, vocabulary: Vocabulary) -> list[dict[str, Any]]:
    visit = Visit(
        dialogue.read(doc), vocabulary, get_column(doc, "role"), get_column(doc, "english")
    )
    mentions = find_mentions(visit)
    medicines = read_medicines(
        visit, get_column(doc, "medications"), get_column(doc, "medication_classes")
    )
    allergies = find_allergies(visit, medicines)
    reactions = [fact.details["reaction"] for fact in allergies if "reaction" in fact.details]
    # The rash that penicillin once gave is no symptom of today's.
    reacted = {at for place in reactions for at in visit.clause(visit.span(place).start)}
    said = [
        fact
        for fact in read_mentions(visit, mentions)
        if fact.kind != "symptom" or fact.span.start not in reacted
    ]
    for fact in said:
        add_details(visit, fact)
    history = merge(visit, said)
    for fact in history:
        correct_side(visit, fact)
    mark_complaint(visit, history)
    facts = [
        *history,
        *allergies,
        *reconcile(visit, medicines),
        *find_findings(visit),
        *find_impressions(visit, mentions),
        *find_orders(visit, medicines),
        *find_advice(visit),
    ]
    records = [as_json(fact, visit) for fact in facts]
    return sorted(records, key=lambda each: (each["turns"][0], each["evidence"][0]["start_char"]))
