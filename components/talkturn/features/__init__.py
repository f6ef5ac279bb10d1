"""What the models see of each turn, computed once."""

from talkturn.features.component import Featurizer, find_featurizer, turn_features
from talkturn.features.turn_features import TurnFeatures

__all__ = ["Featurizer", "TurnFeatures", "find_featurizer", "turn_features"]
