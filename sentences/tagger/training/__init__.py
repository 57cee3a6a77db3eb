"""Train the default tagger. `recipe`, `network`, `lessons`, `fitting` and `export` need the `train` extra."""
