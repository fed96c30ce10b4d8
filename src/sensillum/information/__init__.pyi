from .coherence import bounds as bounds
from .coherence import signal_bounds as signal_bounds
