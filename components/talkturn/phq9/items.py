"""The items, in the questionnaire's order, and what can be found about one."""

ITEMS = {
    "interest": "Little interest or pleasure",
    "mood": "Feeling down or hopeless",
    "sleep": "Sleep problems",
    "energy": "Tiredness",
    "appetite": "Poor appetite or overeating",
    "worth": "Guilt or low self-worth",
    "concentration": "Trouble concentrating",
    "motor": "Slowed or restless",
    "suicide": "Thoughts of death or self-harm",
}
ITEM_NAMES = list(ITEMS)
SUICIDE = ITEM_NAMES.index("suicide")

PRESENT, UNCLEAR, DENIED = STATUSES = ("present", "unclear", "denied")  # The first found wins.
NOT_FOUND = "not_found"
# About the item, but no evidence: the past, a warning, a supposition.
OTHER = "other"
# Said of a third person. From a relative in the room, that person is the patient.
THEY_HAVE, THEY_LACK = "they_have", "they_lack"
# "Trouble sleeping?", "Sleeping well?", "How is your sleep?". Each gives a reply its own meaning.
ASKS_SYMPTOM, ASKS_WELL, ASKS_OPEN = REPLY_FRAMES = ("asks_symptom", "asks_well", "asks_open")
# "Any fever, cough or insomnia?", and "Can you control the thoughts?", which takes them as given.
ASKS_LIST, ASKS_DETAIL = "asks_list", "asks_detail"
# "Does the pain wake you?": a "no" leaves every other cause open.
ASKS_CAUSE = "asks_cause"
FRAMES = (*REPLY_FRAMES, ASKS_LIST, ASKS_DETAIL, ASKS_CAUSE)
LABELS = (*STATUSES, OTHER, THEY_HAVE, THEY_LACK, *FRAMES)
