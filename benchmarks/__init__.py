"""Speed beside peers, in one run and at equal accuracy."""
