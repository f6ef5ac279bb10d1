"""Evidence on the nine items of the PHQ-9, and pruning (Gaur et al. 2021)."""

from talkturn.phq9.items import ITEMS
from talkturn.phq9.semantic_score import word_semantic_scores

__all__ = ["ITEMS", "word_semantic_scores"]
