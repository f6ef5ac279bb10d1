"""Forecasting change talk."""
