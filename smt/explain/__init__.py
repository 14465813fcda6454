"""Explanations of translations, and their pages."""
