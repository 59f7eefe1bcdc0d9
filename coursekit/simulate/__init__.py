"""Simulation from known models: designs, noise distributions and batched Monte Carlo fits."""
