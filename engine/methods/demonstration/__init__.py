"""Demonstration-based learning (Lee et al.): BERT + CRF, with examples after each sentence.

A *shot* is an `Example` that keeps only the mentions to be shown.
"""

from spanseed.engine.methods.demonstration.adapting import adapt
from spanseed.engine.methods.demonstration.settings import Settings
from spanseed.engine.methods.demonstration.tagger import load

__all__ = ["Settings", "adapt", "load"]
