from . import discrimination as discrimination
from . import spikes as spikes
from .errors import InputError as InputError
