"""Light heads on the frozen encoder, joined with a memory of labelled and rejected mentions.

With the words' states cached, it fits in a fraction of a second, so the app refits it all the time.
"""

from spanseed.engine.methods.quick.fitting import adapt, fit
from spanseed.engine.methods.quick.reading import Reader
from spanseed.engine.methods.quick.settings import Settings
from spanseed.engine.methods.quick.tagger import Hint, QuickTagger, load

__all__ = ["Hint", "QuickTagger", "Reader", "Settings", "adapt", "fit", "load"]
