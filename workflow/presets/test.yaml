# Small enough to run in seconds. Its numbers mean little.
simulated_lobe: {odours: 3, neurons: 8, trials: 8}
discrimination: {populations: 3, splits: 2, shuffles: 5, half_samples: 5}
