"""Imports that await their confirmation, and the rest of the scribe's desk."""
