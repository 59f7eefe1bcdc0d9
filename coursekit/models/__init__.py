"""One module for each estimator, with the result classes and the cross-validation that they share."""
