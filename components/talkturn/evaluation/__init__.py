"""Agreement between coders, under its documented name."""
