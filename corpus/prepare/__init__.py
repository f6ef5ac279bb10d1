"""From the corpora and our labels to what training reads."""
