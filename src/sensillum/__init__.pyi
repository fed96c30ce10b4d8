from . import decoding as decoding
from . import discrimination as discrimination
from . import flow as flow
from . import nek5000 as nek5000
from . import plume as plume
from . import sparse as sparse
from . import spikes as spikes
from .errors import InputError as InputError
