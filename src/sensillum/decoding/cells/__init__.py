"""Decoding position from recorded cells, whose tuning has to be learnt."""
