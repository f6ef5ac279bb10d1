"""Estimators and networks that the tasks share."""
