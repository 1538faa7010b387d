title: A survey
steps:
  - mca: {components: 5}
report: [scree, categories, questions, individuals, contributions, interpretation, methods]
