title: The shape of a penguin
subtitle: A first principal component analysis, by exercises
abstract: >
  Four measurements were taken of {{ data.values.shape[0] }} penguins in the Palmer Archipelago,
  Antarctica. Can two numbers do the work of four? And will they tell the species apart, without
  being told that there are any?

data:
  path: ../data/penguins.csv
  categorical: [year]

steps:
  - missing: drop
  - bin: {column: body_mass_g, breaks: [3700, 4550], labels: [light, medium, heavy], into: build}
  - pca
  - reconstruct: {components: 2}

report:
  - text: |
      # The data

      Kristen Gorman and Palmer Station measured the length and depth of each bird's bill, the length
      of its flipper and its mass. These are the $p = {{ data.values.shape[1] }}$ *variables*. Species,
      island, sex and year are *annotations*: they colour the figures, and take no part in the
      analysis. We use the $n = {{ missing.values.shape[0] }}$ birds that have all four measurements.
  - table: {result: data, head: 5, caption: The first penguins.}
  - notices

  - exercise:
      title: Meet the variables
      question: |
        Check the type of each column, and compare the distributions of the four measurements. Why
        must they be standardised?
      solution:
        - table: {result: data.types, caption: The columns as they were read.}
        - text: |
            The standard deviation of mass is {{ missing.summary.sd.body_mass_g | round }} g, and that
            of bill depth {{ missing.summary.sd.bill_depth_mm | round(1) }} mm. Left in those units,
            the first axis would be mass and nothing else.
        - boxplot: {standardize: true, color: species}

  - exercise:
      title: Make groups
      question: Sort the birds into three classes of mass, of about the same size.
      solution:
        - text: We cut at 3,700 g and 4,550 g. A bird of exactly such a mass joins the heavier class.
        - table: {result: bin.groups, digits: 0, caption: The number of birds in each class.}

  - exercise:
      title: Look for redundancy
      question: |
        Plot every pair of variables by species, and draw their correlations. One pair behaves
        differently within the species than across them. Which?
      solution:
        - pairs: {id: fig-pairs, color: species}
        - text: |
            In @fig-pairs, longer bills are deeper within each species, yet the correlation over all
            birds is negative: Gentoos have long, shallow bills. This is Simpson's paradox. Flipper
            length and mass say nearly the same thing, so one axis can stand for both.
        - correlation_matrix
        - correlation_matrix: {style: color, order: cluster}

  - text: |
      # Principal components

      Let $\mathbf{Z}$ hold the standardised measurements. The principal axes are the eigenvectors of

      \begin{equation*}
        \hat{\boldsymbol\Sigma} = \frac{1}{n-1} \mathbf{Z}^\top \mathbf{Z}
          = \mathbf{V} \boldsymbol\Lambda \mathbf{V}^\top .
      \end{equation*}

      The columns of $\mathbf{V}$ are the *loadings*, and $\mathbf{F} = \mathbf{Z}\mathbf{V}$ holds the
      birds' *scores*. Axis $k$ carries the share $\lambda_k / \sum_{j=1}^p \lambda_j$ of the variance.

  - exercise:
      title: Count the axes
      question: Draw the scree plot. How many axes would you keep?
      solution:
        - scree
        - text: |
            Two. PC1 carries {{ pca.variance.percent.PC1 | round(1) }}% of the variance, and with PC2
            that rises to {{ pca.variance.cumulative.PC2 | round(1) }}%.

  - exercise:
      title: Name the axes
      question: |
        Print the loadings and verify that they are orthonormal. What does each of the first two axes
        measure?
      solution:
        - table: {result: pca.loadings, digits: 3, caption: 'The loadings $\mathbf{V}$.'}
        - identities
        - loadings: {axes: [1, 2]}
        - contributions: {axes: [1, 2]}
        - text: |
            PC1 is overall size: {{ pca.loadings.PC1 | top(2) | words }} lead it. PC2 is the size of the
            bill, for a bird of given size: it rests on {{ pca.loadings.PC2 | top(2) | words }}.

  - exercise:
      title: Judge the plane
      question: Draw the correlation circle. Does the first plane represent every variable well?
      solution:
        - correlation_circle: {color: cos2}
        - text: |
            Yes: every arrow nears the circle. What the plane misses lies mostly on PC3, to which
            {{ pca.variable_cos2.PC3 | top }} gives
            {{ (100 * pca.variable_cos2.PC3 | max) | round }}% of its variance.
        - cos2: {axes: [1, 2]}
        - cos2: {style: heatmap}

  - text: |
      # The penguins on the map

  - exercise:
      title: Find the species
      question: Map the birds on the planes (1, 2) and (1, 3). Which axes separate the species?
      solution:
        - table:
            result: pca.scores
            head: 10
            columns: [PC1, PC2]
            transpose: true
            digits: 3
            caption: The scores of the first birds, by row number.
        - individuals: {color: species, size: cos2, labels: 5}
        - individuals: {axes: [1, 3], color: species}
        - text: |
            PC1 sets the Gentoos apart. Adelies and Chinstraps are alike in size and overlap on the
            first plane. It takes PC3, with only {{ pca.variance.percent.PC3 | round(1) }}% of the
            variance, to part them: a small axis need not be an unimportant one.

  - exercise:
      title: Read a biplot
      question: Draw the birds and the variables together, coloured by class of mass.
      solution:
        - biplot: {color: build, palette: ['#e69f00', '#009e73', '#332288']}
        - text: |
            The classes follow one another along the arrow of mass. To estimate any measurement of a
            bird, drop a perpendicular from its point onto that arrow.

  - exercise:
      title: Rebuild the birds
      question: How well do two scores give back a penguin's mass?
      solution:
        - reconstruction: {variable: body_mass_g}
        - reconstruction_error
        - text: |
            Over all four variables, two components leave
            {{ reconstruct.errors.percent['2'] | round(1) }}% of the variance unexplained.

checks:
  - {name: Two axes carry over 85% of the variance, that: pca.variance.cumulative.PC2 > 85}
  - name: The classes of mass are balanced
    that: bin.groups.count | max < 1.2 * bin.groups.count | min
