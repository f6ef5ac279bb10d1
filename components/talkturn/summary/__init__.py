"""Summaries that quote and cite what was said, after Manas et al. 2021 (KiAS)."""
