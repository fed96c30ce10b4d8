"""Defaults of the information study. Free of heavy imports, for the settings' sake."""

BAND = 40.0
SEGMENT = 0.5
NEURONS = 16
REPEATS = 20
DURATION = 16.0
RUNS = 4
CORRELATION = 0.3
GAIN = 0.2
NOISE = 0.4
STRETCHES = 8
