"""The topic of each turn, and of the visit (Park et al. 2019)."""
