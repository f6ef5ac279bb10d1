"""Medications and their attributes, after MedEx (Xu et al. 2010) as Davoudi et al. 2022 use it."""
