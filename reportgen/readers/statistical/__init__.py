"""The files of statistical programs, whose columns have types, labels and descriptions."""
