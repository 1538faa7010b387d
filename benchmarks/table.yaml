title: A tall table
steps:
  - pca: {components: 10}
report:
  - table: data.summary
  - scree
  - individuals
  - correlation_circle
  - loadings
  - table: pca.variance
