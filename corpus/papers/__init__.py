"""The papers' own models and tables, on our corpora."""
