"""What the models see of each turn and utterance, computed once."""

from talkturn.features.component import Featurizer, find_featurizer, turn_features
from talkturn.features.fingerprint import Fingerprint
from talkturn.features.turn_features import SpanFeatures, TurnFeatures
from talkturn.features.words import unit_length

__all__ = [
    "Featurizer",
    "Fingerprint",
    "SpanFeatures",
    "TurnFeatures",
    "find_featurizer",
    "turn_features",
    "unit_length",
]
