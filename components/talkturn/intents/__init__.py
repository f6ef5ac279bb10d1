"""Finding what unlabelled messages ask for, and routing new ones (Davoudi et al. 2022)."""
