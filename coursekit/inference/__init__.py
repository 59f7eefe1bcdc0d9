"""Linear hypotheses Gθ = b, test results, critical values and power."""
