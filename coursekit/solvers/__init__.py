"""Numerical solvers. They take arrays and return arrays."""
