"""Names and defaults of the analysis. Free of heavy imports, so that settings load quickly."""

from typing import Literal, get_args

Decoder = Literal["unweighted", "kl_neuron", "kl", "area_neuron", "area", "som", "centroid"]
Scoring = Literal["held_out", "in_sample"]

DECODERS: tuple[Decoder, ...] = get_args(Decoder)
DISTANCE_DECODERS = DECODERS[:5]
CLASSIFIERS = DECODERS[5:]

SCORING: Scoring = "held_out"
POPULATIONS = 10
SPLITS = 10
SHUFFLES = 20
HALF_SAMPLES = 40

CHANCE = 0.5
ALPHA = 0.05
RELIABLE_ERROR = 0.05
SMALL_POPULATION = 16
TYPICAL_POPULATION = 10
