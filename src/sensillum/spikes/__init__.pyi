from .antennal_lobe import simulate_antennal_lobe as simulate_antennal_lobe
from .integrate_and_fire import simulate_lif as simulate_lif
from .rates import convolve as convolve
from .recording import Recording as Recording
from .tidy import read as read
