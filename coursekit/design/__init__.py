"""Arrays, data frames and formulas to a validated design matrix. `builder.build_design` is the entry point."""
