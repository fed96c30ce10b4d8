"""The typed settings model, and how files and presets fill it."""
