from .profiles import weight_profiles as weight_profiles
from .shuffles import controls as controls
from .summaries import neurons_needed as neurons_needed
from .summaries import slope as slope
from .summaries import summarise as summarise
from .sweeps import sweep as sweep
