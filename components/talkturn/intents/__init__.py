"""Finding what unlabelled messages ask for, and routing new ones (Davoudi et al. 2022)."""

from talkturn.intents.loading import load_clusterer
from talkturn.intents.tables import read_messages

__all__ = ["load_clusterer", "read_messages"]
