from .case import Case as Case
from .simulation import Simulation as Simulation
