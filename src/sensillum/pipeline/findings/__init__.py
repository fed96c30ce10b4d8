"""Each study's claims, with criteria that were fixed before any result was seen."""
