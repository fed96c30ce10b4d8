from .learner import KernelRidgeCV as KernelRidgeCV
from .whiffs import features as features
