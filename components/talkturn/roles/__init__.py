"""Inferring whether a speaker is the clinician, the patient or someone else."""
