"""Example-based translation (Sumita 2001): find the nearest stored pair and adapt its translation."""

from iikae.translator.ebmt.engine import ExampleEngine

__all__ = ["ExampleEngine"]
