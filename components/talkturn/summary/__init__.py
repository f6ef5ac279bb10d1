"""Summaries that quote and cite what was said, after Gaur et al. 2021 (KiAS)."""
