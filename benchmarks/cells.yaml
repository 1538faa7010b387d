title: Single cells
params: {genes: 2000, components: 50}
steps:
  - normalize: {total: 1e4}
  - variable_features: {top: "{{ params.genes }}"}
  - transform: log1p
  - pca: {components: "{{ params.components }}"}
report:
  - text: '{{ data.values.shape[0] | thousands }} cells.'
  - table: {result: variable_features.ranking, head: 10}
  - scree
  - individuals: {color: cell_type}
  - individuals: {axes: [3, 4], color: cell_type}
  - loadings
  - table: pca.variance
