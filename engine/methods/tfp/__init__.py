"""Template-free prompting (TFP), with prototypes that start from the labelled sentences.

Equation numbers in this package are the paper's. docs/method.md says where we depart from it.
"""

from spanseed.engine.methods.tfp.adapting import adapt
from spanseed.engine.methods.tfp.settings import Settings
from spanseed.engine.methods.tfp.tagger import load

__all__ = ["Settings", "adapt", "load"]
