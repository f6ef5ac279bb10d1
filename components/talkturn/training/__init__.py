"""Training a pipeline on a research group's own codebook, and making its wheel."""
