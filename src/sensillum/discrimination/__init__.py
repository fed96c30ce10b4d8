"""Telling stimuli apart from population firing rates (Marsat, Daly and Drew, 2023)."""

import lazy_loader

# Names are listed in __init__.pyi and imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
