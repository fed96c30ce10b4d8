"""Reading Nek5000 and nekRS field files, and interpolating them spectrally."""

import lazy_loader

# Names are listed in __init__.pyi and imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
