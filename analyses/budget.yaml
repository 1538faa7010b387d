title: A century of French state budgets
subtitle: Principal component analysis, by exercises
abstract: >
  How did the French state divide its spending between {{ data.values.labels | first }} and
  {{ data.values.labels | last }}? Eleven budget items are too many to follow at once. In these
  exercises you reduce them to a few axes, check that the mathematics holds, and read the
  history that the axes tell.

data:
  url: https://raw.githubusercontent.com/jchiquet/MAP573/3d712ec0da76f301ed9f2ef28c41ef3b1dcb9833/data/budget.csv
  sha256: efc0a86789d9beb759eb9a9b2bec94b557cf0113f9c23d56b076069766c70a41
  columns:
    [Year, Governments, Agriculture, Business and Industry, Employment, Housing, Education,
     Welfare, Veterans, Defence, Debt Interest, Others]
  index: Year

steps:
  - bin: {column: Year, breaks: [1900, 1920, 1947], into: Period}
  - pca: {components: 11, sign: sum}
  - reconstruct: {components: 3}

report:
  - text: |
      # The data

      The table $\mathbf{X} = (x_{ij})$ has a row for each of $n = {{ data.values.shape[0] }}$ years and
      a column for each of $p = {{ data.values.shape[1] }}$ items:
      {{ data.values.columns | words(11) }}. A value is the item's share of that year's budget, in
      percent. The figures come from Bouroche and Saporta's *L'analyse des données* (1980), and the
      exercises follow the course MAP573 of École Polytechnique.

  - exercise:
      title: Read the file
      question: |
        `budget.csv` has no header, puts semicolons between its fields and writes decimals with a
        comma. Load it, name its columns, and look at the first rows. What type does each column have?
      solution:
        - text: |
            The year identifies a row, so it becomes the index and stays out of the analysis. Every
            other column must come out as a number: text here would mean that the decimal commas
            were misread.
        - table: {result: data.values, head: 6, transpose: true, caption: The first six budgets.}
        - table: {result: data.types, caption: The columns as they were read.}

  - exercise:
      title: Summarise each item
      question: |
        Draw one figure that compares the distributions of all the items. Would it be fair to
        analyse them in their present units?
      solution:
        - boxplot:
            label: Share of the budget (%)
            caption: The share of each item, with a point for each year.
        - text: |
            The units are the same, but the spreads are not. The standard deviation of
            {{ data.summary.sd | top }} is {{ data.summary.sd | max | round(1) }} points, and that of
            {{ data.summary.sd | bottom }} only {{ data.summary.sd | min | round(1) }}. Unless we
            standardise, the large items alone will decide the axes.

  - exercise:
      title: Divide the century
      question: |
        Group the years into a few periods that make historical sense, and check that the groups are
        of similar size. Should the period enter the PCA?
      solution:
        - text: |
            We cut at the turn of the century and after each world war. Each interval includes its
            first year. The period is an *annotation*: it colours the figures and plays no part in
            the computation, so any agreement between periods and axes is a finding.
        - table: {result: bin.groups, digits: 0, caption: The number of budgets in each period.}
        - text: |
            The groups hold {{ bin.groups.count | min }} to {{ bin.groups.count | max }} years. They
            are uneven, so a pattern in the smallest is no more than a hint.

  - text: |
      # Relations between items

  - exercise:
      title: Plot every pair
      question: |
        Plot each item against each other, coloured by period. Which relations stand out?
      solution:
        - pairs: {color: Period}
        - text: |
            Agriculture, business, housing and education rise together, and all of them fall as debt
            interest rises. In most of these panels the years from 1947 form a cloud of their own.

  - exercise:
      title: Find the redundancy
      question: |
        Draw the correlation matrix, then draw it again with similar items next to each other. What
        does it suggest about the true dimension of the data?
      solution:
        - correlation_matrix
        - correlation_matrix: {id: fig-clustered, style: color, order: cluster}
        - text: |
            @fig-clustered shows a block of civil items that move as one, opposed to debt and
            defence. Items that repeat each other's information can be replaced by one axis, so far
            fewer than {{ data.values.shape[1] }} dimensions should be enough.

  - text: |
      # Principal components

      Let $\mathbf{Z}$ be $\mathbf{X}$ with each column centred and divided by its standard deviation.
      PCA is the eigendecomposition of its covariance matrix,

      \begin{equation*}
        \hat{\boldsymbol\Sigma} = \frac{1}{n-1} \mathbf{Z}^\top \mathbf{Z}
          = \mathbf{V} \boldsymbol\Lambda \mathbf{V}^\top .
      \end{equation*}

      Programs seldom form $\hat{\boldsymbol\Sigma}$. They take the singular value decomposition
      $\mathbf{Z} = \mathbf{U} \mathbf{D} \mathbf{V}^\top$, which gives the same $\mathbf{V}$. Three
      words recur:

      - the **loadings** are the columns of the orthogonal matrix $\mathbf{V}$;
      - the **scores** are the rows of $\mathbf{F} = \mathbf{Z}\mathbf{V} = \mathbf{U}\mathbf{D}$;
      - the **eigenvalues** $\lambda_k = d_k^2 / (n-1)$ are the variances of the scores.

      A PCA is thus a factorisation, $\mathbf{Z} = \mathbf{F}\mathbf{V}^\top$, in which component $k$
      carries the share

      \begin{equation*}
        \frac{\lambda_k}{\sum_{j=1}^p \lambda_j}
      \end{equation*}

      of the variance. We divide by $n - 1$ throughout. The sign of an axis is arbitrary: here each
      points so that its loadings have a positive sum.

  - exercise:
      title: Count the axes
      question: |
        Run the PCA and draw its scree plot. How many axes would you keep? Why is the last eigenvalue
        almost exactly zero?
      solution:
        - scree
        - text: |
            PC1 carries {{ pca.variance.percent.PC1 | round(1) }}% of the variance, and the first three
            together {{ pca.variance.cumulative.PC3 | round(1) }}%. The last six share only
            {{ (100 - pca.variance.cumulative.PC5) | round(1) }}%. Three axes are a fair summary.

            Each row sums to 100, so any one item follows from the other ten. That constraint removes a
            dimension: $\lambda_{11} = {{ pca.variance.eigenvalue.PC11 | significant(2) }}$, and it
            differs from zero only because the shares were rounded.

  - text: |
      # The variables

      The *coordinates* of the variables are $\mathbf{V}\boldsymbol\Lambda^{1/2}$. For standardised
      data they equal the correlations between items and components. Their squares, called cos², tell
      how much of an item a component represents. An item's *contribution* to a component is its
      squared loading, in percent.

  - exercise:
      id: ex-identities
      title: Trust, then verify
      question: |
        Print the loadings. Verify that they are orthonormal, that the eigenvectors of
        $\hat{\boldsymbol\Sigma}$ are the right singular vectors of $\mathbf{Z}$, and that the
        coordinates are the correlations.
      solution:
        - table: {result: pca.loadings, digits: 3, caption: 'The loadings $\mathbf{V}$.'}
        - text: Each identity holds to the precision of the arithmetic.
        - identities

  - exercise:
      title: Name the axes
      question: Which items build the first plane? What does each of its axes contrast?
      solution:
        - contributions: {axes: [1, 2]}
        - loadings: {axes: [1, 2]}
        - text: |
            PC1 sets {{ pca.loadings.PC1 | top(3) | words }} against
            {{ pca.loadings.PC1 | bottom(2) | words }}: a state that provides, against one that pays
            for wars. Welfare's loading is {{ pca.loadings.PC1.Welfare | round(3) }}. PC2 sets
            {{ pca.loadings.PC2 | top(2) | words }} against {{ pca.loadings.PC2 | bottom }}.

  - exercise:
      title: Draw the correlation circle
      question: |
        Draw the correlation circle of the first plane. Which items does it represent well enough to
        be interpreted?
      solution:
        - table:
            result: pca.correlations
            digits: 3
            caption: Correlations between the items and the components.
        - correlation_circle: {color: cos2}
        - text: |
            An arrow that nears the circle lies almost in the plane. Debt Interest, whose correlation
            with PC1 is {{ pca.correlations.PC1['Debt Interest'] | round(3) }}, is one of those. A short
            arrow points out of the plane, and the angles that it makes there mean little:
            {{ pca.variable_cos2.PC3 | top }} is seen best on PC3.
        - cos2: {axes: [1, 2]}
        - cos2: {style: heatmap}

  - text: |
      # The individuals

  - exercise:
      title: Compute the scores
      question: |
        Compute $\mathbf{Z}\mathbf{V}$ yourself for the first two axes, and compare it with the scores
        that your program reports.
      solution:
        - table:
            result: pca.scores
            columns: [PC1, PC2]
            transpose: true
            digits: 3
            caption: The score of each year on the first two components.
        - text: |
            The score of 1872 on PC1 is {{ pca.scores.PC1['1872'] | round(3) }}. That
            $\mathbf{Z}\mathbf{V}$ equals $\mathbf{U}\mathbf{D}$ from a separate solver was among the
            checks of @ex-identities.

  - exercise:
      title: Map the years
      question: |
        Plot the years on the planes (1, 2), (1, 3) and (2, 3). Show how well each is represented,
        and colour them by period. Describe the path that the budget took.
      solution:
        - individuals: {size: cos2, palette: '#c98a00'}
        - individuals: {color: Period, labels: false}
        - individuals: {axes: [1, 3], color: Period}
        - individuals: {axes: [2, 3], color: Period}
        - text: |
            PC1 is close to a time axis: it runs from {{ pca.scores.PC1 | bottom }} to
            {{ pca.scores.PC1 | top }}, with its widest gap at the Second World War. PC2 separates the
            years before the First World War from those between the wars. PC3 owes most to
            {{ pca.individual_contributions.PC3 | top(2) | words }}.

  - exercise:
      title: Put both on one map
      question: Draw the biplot. Which items mark each period?
      solution:
        - biplot: {color: Period}
        - text: |
            A year lies in the direction of the items on which it spent more than usual. The early
            budgets lean towards government, defence and debt; those between the wars towards veterans
            and debt; and those from 1947 towards welfare, housing, business and education.

  - exercise:
      title: Rebuild the table
      question: |
        Rebuild the table from three components, as $\mathbf{F}_3\mathbf{V}_3^\top$ with the scaling
        and centring undone. How much is lost?
      solution:
        - reconstruction: {variable: Debt Interest}
        - reconstruction_error
        - text: |
            Three components leave {{ reconstruct.errors.percent['3'] | round(1) }}% of the squared
            length of $\mathbf{Z}$ unexplained, and no other table of rank three does better.

checks:
  - {name: PC1 carries 45.2% of the variance, that: pca.variance.percent.PC1 | round(1) == 45.2}
  - {name: Welfare loads 0.419 on PC1, that: pca.loadings.PC1.Welfare | round(3) == 0.419}
  - name: Debt Interest has a correlation of -0.889 with PC1
    that: pca.correlations.PC1['Debt Interest'] | round(3) == -0.889
  - name: The budget of 1872 scores -2.839 on PC1
    that: pca.scores.PC1['1872'] | round(3) == -2.839
