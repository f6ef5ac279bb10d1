"""A plain name for each topic of Park et al. (2019). Data keeps the paper's labels."""

TOPIC_NAMES = {
    "Age": "Ageing",
    "Alcohol": "Alcohol",
    "BiomedHistory": "Symptoms and history",
    "Cigarette": "Smoking",
    "Depression": "Low mood",
    "Diet": "Diet",
    "DizzyDentHearVision": "Dizziness, teeth, hearing and vision",
    "Exercise": "Exercise",
    "Family": "Family and home",
    "GeneralAnxieties": "Worry and stress",
    "GynGenitoUrinary": "Urinary and reproductive health",
    "HealthCareSystem": "Costs and arranging care",
    "MDLife": "The clinician's own life",
    "Medication": "Medication",
    "MusSkePain": "Muscle and joint pain",
    "Other": "Other",
    "OtherAddictions": "Drugs and other addictions",
    "PhysicalExam": "Physical examination",
    "PreventiveCare": "Screening and vaccines",
    "RiskyBehavior": "Travel and other risks",
    "Sleep": "Sleep",
    "SmallTalk": "Small talk",
    "Tests": "Tests and results",
    "TherapeuticIntervention": "Procedures and therapies",
    "VisitFlowMgmt": "Running the visit",
    "Weight": "Weight",
    "WorkLeisure": "Work and leisure",
}


def topic_name(label: str) -> str:
    """A label of a user's own codebook is its own name."""
    return TOPIC_NAMES.get(label, label)
