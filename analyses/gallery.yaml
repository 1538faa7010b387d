title: A gallery of blocks
subtitle: Everything that a report can show, with the YAML that asks for it
abstract: >
  Each entry is a block of `report`, run on the Palmer penguins. A narrow one stands beside its
  YAML, and a wide one under it. `reportgen explain KIND` lists the options of each.
echo: true

data:
  path: ../data/penguins.csv
  categorical: [year]

steps:
  - missing: drop
  - pca
  - component_tests
  - bootstrap: {components: 3}
  - associations
  - rotate: {components: 2}
  - outliers: {components: 2, level: 0.99}
  - cluster: {clusters: 3}
  - reconstruct: {components: 2}
  - power_method: {components: 2, iterations: 5}
  - crosstab: {name: counts, rows: [island, sex], columns: species}
  - ca: {name: ca, of: counts}
  - famd: {name: famd, of: missing, columns: [species, island, "*_mm", body_mass_g]}
  - mfa: {name: mfa, of: missing, groups: {Bill: bill_*, Size: [flipper_length_mm, body_mass_g], Place: island}}

report:
  - text: |
      # The steps

      Steps compute, and blocks show. `echo` prints the steps that the rest of this report rests on.
  - echo: {echo: true}

  - text: "# The data"
  - reading: {of: data, echo: beside}
  - table: {result: data, head: 4}
  - notices: {echo: beside}
  - boxplot: {standardize: true, color: species}
  - pairs: {color: species}
  - correlation_matrix: {order: cluster, echo: beside}
  - chart: {result: data, x: body_mass_g, y: bill_depth_mm, color: species, trend: true}
  - chart: {result: data, type: histogram, x: flipper_length_mm, color: species}
  - chart: {result: data, type: bar, x: island, color: species, statistic: count, bars: stacked}
  - chart: {result: data, type: box, x: species, y: body_mass_g, color: sex}
  - chart:
      result: data
      x: year
      y: bill_length_mm
      facet: species
      statistic: mean
      reference: {y: 45, label: Long}
  - profile: {omit: body_mass_g}

  - text: "# How many components"
  - scree
  - component_tests
  - stability

  - text: "# The variables"
  - loadings: {axes: [1, 2]}
  - loading_intervals: {axes: [1, 2]}
  - correlation_circle: {color: cos2}
  - contributions: {axes: [1, 2]}
  - cos2: {style: heatmap}
  - top_variables: {axes: [1, 2], color: species}
  - rotation

  - text: "# The individuals"
  - individuals: {color: species, size: cos2, ellipses: data}
  - planes: {axes: [1, 2, 3], color: species}
  - biplot: {color: species, shape: sex, labels: {contribution: 3}}

  - text: "# What the axes mean"
  - associations: {axes: [1, 2, 3]}
  - interpretation: {axes: [1, 2], echo: true}

  - text: "# Outliers"
  - outliers
  - outlier_table: {top: 4}
  - outlier_contributions

  - text: "# Clusters"
  - clusters: {echo: true}
  - dendrogram: {leaves: 20}
  - cluster_profiles

  - text: "# Counts and categories"
  - biplot: {of: ca}
  - departures: {of: ca}
  - biplot: {of: famd}
  - categories: {of: famd}
  - questions: {of: famd}
  - groups: {of: mfa}
  - partial_individuals: {of: mfa, top: 5}

  - text: "# Reconstruction"
  - reconstruction: {variable: body_mass_g}
  - reconstruction_error: {echo: beside}

  - text: "# The mathematics, verified"
  - identities: {echo: true}
  - solver_agreement: {axes: [1, 2]}
  - power_iterations: {axes: 1}
  - power_convergence: {tables: false}
  - methods: {echo: true}

  - text: "# Writing"
  - text:
      markdown: |
        **Markdown**, with formulas such
        as $\sum_j \lambda_j = p$ and
        computed values: the first axis has
        {{ pca.variance.percent.PC1 | round }}%
        of the variance.
      echo: beside
  - include: {path: gallery/credit.md, echo: beside}
  - callout:
      type: tip
      content: Mind the units of mass.
      echo: beside
  - image:
      path: gallery/bill.svg
      caption: Bill length and depth.
      alt: The head of a penguin.
      echo: beside
  - exercise:
      question: How many axes?
      solution: Two, which carry {{ pca.variance.cumulative.PC2 | round }}% of the variance.
      echo: beside

  - page_break: {echo: true}
  - text: "# Layout"
  - panel:
      title: A panel
      content: Several blocks as one.
      echo: beside
  - columns:
      content:
        - scree: {rules: false, echo: false}
        - table: {result: pca.variance, echo: false}
      echo: true
  - tabs:
      content:
        - panel: {title: On screen, content: A browser shows one tab at a time.}
        - panel: {title: In print, content: A PDF stacks them.}
      echo: true
