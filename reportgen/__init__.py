"""PCA reports in HTML and PDF from a YAML spec."""
