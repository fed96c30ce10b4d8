from .antennal_lobe import simulate_antennal_lobe as simulate_antennal_lobe
from .integrate_and_fire import simulate_lif as simulate_lif
from .metrics import van_rossum as van_rossum
from .metrics import victor_purpura as victor_purpura
from .rates import convolve as convolve
from .reading import read as read
from .recording import Recording as Recording
