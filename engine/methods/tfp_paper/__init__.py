"""TFP as published, with its ablations: the prototypes are the anchors' states and no more.

Equation and table numbers in this package are the paper's.
"""

from spanseed.engine.methods.tfp_paper.adapting import adapt
from spanseed.engine.methods.tfp_paper.settings import Settings
from spanseed.engine.methods.tfp_paper.tagger import load

__all__ = ["Settings", "adapt", "load"]
