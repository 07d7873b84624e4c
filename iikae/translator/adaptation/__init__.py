"""Carries an input's slots over into a stored translation, where the result is certain."""

from iikae.translator.adaptation.adapter import Adaptation, Adapter

__all__ = ["Adaptation", "Adapter"]
