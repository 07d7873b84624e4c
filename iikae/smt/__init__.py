"""Phrase-based translation with source context (Haque et al. 2010). Training and tokenising need the extra `smt`."""
