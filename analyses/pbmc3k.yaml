title: Principal components of three thousand blood cells
subtitle: What a PCA keeps, what it loses, and how it is computed
abstract: >
  We take the gene counts of {{ data.values.shape[0] | thousands }} peripheral blood cells through
  a PCA, rebuild the data from {{ params.components }} components to see what survives, and then
  find the first axes again with nothing but matrix products.

params:
  genes: 1000
  components: 20
  iterations: 10
  cell: 123

data:
  url: https://cf.10xgenomics.com/samples/cell-exp/1.1.0/pbmc3k/pbmc3k_filtered_gene_bc_matrices.tar.gz
  sha256: 847d6ebd9a1ec9a768f2be7e40ca42cbfe75ebeb6d76a4c24167041699dc28b5
  member: filtered_gene_bc_matrices/hg19

steps:
  - normalize: {total: 1e4}
  - variable_features: {top: "{{ params.genes }}"}
  - transform: log1p
  - transform: {name: centred, method: center}
  - pca: {components: "{{ params.components }}"}
  - reconstruct
  - power_method: {components: 3, iterations: "{{ params.iterations }}"}

report:
  - text: |
      # From counts to a matrix

      The data, published by 10x Genomics, count the molecules of
      {{ data.values.shape[1] | thousands }} genes in each cell. The lecture follows one by Simon
      Anders. Three steps prepare the counts.

      **Normalise.** Cells are sequenced to different depths, so we scale each to a total of ten
      thousand and later take logarithms. For the count $k_{ij}$ of gene $j$ in cell $i$,

      $$ x_{ij} = \log\left(1 + 10^4 \, \frac{k_{ij}}{\sum_l k_{il}}\right) . $$

      **Choose genes.** Counting noise alone gives a variance proportional to the mean. Before the
      logarithm, we rank the genes by variance over mean and keep the first
      {{ params.genes | thousands }}. The top gene is {{ variable_features.ranking.labels[0] }}.
  - table:
      result: variable_features.ranking
      head: 6
      caption: The most variable genes. The score is the variance over the mean.
  - text: |
      **Centre and scale.** A PCA describes variation around the mean, so each gene must have mean
      zero, as it does in @tbl-centred up to rounding. Dividing by the standard deviation as well is
      a choice: it gives every gene the same chance to shape the axes. We make it, and call the
      result $Y$, with cells in rows.
  - table:
      id: tbl-centred
      result: centred.summary
      head: 6
      columns: [mean, sd]
      transpose: true
      caption: The same genes, logged and centred.

  - text: |
      # The PCA as a rotation

      A PCA gives a matrix $R$ of *loadings*, with orthonormal columns, and the *scores*
      $X = YR$: the same cells, seen along new axes. We keep {{ params.components }} axes. They carry
      {{ pca.variance.cumulative | last | round(1) }}% of the variance, and the first alone
      {{ pca.variance.percent.PC1 | round(1) }}%. Much of the rest is counting noise, which spreads
      thinly over all directions.
  - scree
  - individuals: {color: "{{ pca.loadings.PC1 | top | first }}", id: fig-map}
  - text: |
      In @fig-map the cells fall into groups, though the PCA knew nothing of cell types. The colour
      is the gene with the largest loading on PC1; @fig-loadings shows the others behind each axis.
  - loadings: {id: fig-loadings, top: 10}
  - table: {result: pca.scores, rows: '1:5', columns: '1:5', digits: 3, caption: A corner of the scores $X$.}
  - text: |
      None of this need be taken on trust. Each identity below is measured on the data, with $Z$
      for our $Y$ and $V$ for our $R$.
  - identities

  - text: |
      # Rotating back

      Turning the scores the other way gives a reconstruction, $\hat Y = X R^\top$. With every axis
      it would be exact. With {{ params.components }} it is only an approximation, as a corner of each
      matrix shows.
  - table: {result: pca.standardized, rows: '1:5', columns: '1:5', digits: 3, caption: A corner of the data $Y$.}
  - table:
      result: reconstruct.standardized
      rows: '1:5'
      columns: '1:5'
      digits: 3
      caption: The same corner of the reconstruction $\hat Y$.
  - text: |
      ## One cell

      @fig-cell compares the two for cell number {{ params.cell }}. Both sides must be in the same
      units. Standardising blows up a single count of a rare gene, and no smooth summary can follow
      those.
  - reconstruction:
      id: fig-cell
      individual: "{{ pca.scores.labels[params.cell - 1] }}"
      units: standardized
  - text: |
      Multiplying by each gene's standard deviation and adding its mean returns to log expression. The
      agreement in @fig-cell-back is better, partly because the means alone tell strong genes from
      weak ones.
  - reconstruction: {id: fig-cell-back, individual: "{{ pca.scores.labels[params.cell - 1] }}"}
  - text: |
      ## One gene

      We can also follow one gene through all the cells. Where a cell has no count of it, the
      reconstruction still estimates a level, from the genes that vary with it.
  - reconstruction: {variable: "{{ variable_features.ranking.labels[0] }}", jitter: true}
  - text: |
      Rough as it is, no matrix of rank {{ params.components }} comes closer to $Y$ in squared error.
      That is the sense in which PCA is optimal, and the reason to use it.
  - reconstruction_error

  - text: |
      # Finding the axes

      The columns of $R$ are eigenvectors of $M = Y^\top Y$:

      $$ M \mathbf{r}_l = \lambda_l \mathbf{r}_l , \qquad \lambda_1 \ge \lambda_2 \ge \dots $$

      Here the first three eigenvalues of $M$, which are the scores' variances times $n - 1$, are
      {{ (pca.variance.eigenvalue.PC1 * (pca.scores.shape[0] - 1)) | round }},
      {{ (pca.variance.eigenvalue.PC2 * (pca.scores.shape[0] - 1)) | round }} and
      {{ (pca.variance.eigenvalue.PC3 * (pca.scores.shape[0] - 1)) | round }}. The same vectors come
      from a singular value decomposition of $Y$, which never forms $M$.
  - solver_agreement

  - text: |
      ## The power method

      We need only a few of the {{ pca.loadings.shape[0] | thousands }} eigenvectors. Most ways to get
      just those refine one idea. Write any vector in the basis of eigenvectors,
      $\mathbf{v} = \sum_l v_l \mathbf{r}_l$, and multiply it by $M$, $t$ times over:

      $$ M^t \mathbf{v} = \sum_l \lambda_l^t \, v_l \, \mathbf{r}_l
         = \lambda_1^t \left( v_1 \mathbf{r}_1 + \sum_{l > 1} \left(\frac{\lambda_l}{\lambda_1}\right)^t v_l \, \mathbf{r}_l \right) . $$

      Every term but the first fades, the slowest by the factor
      $\lambda_2 / \lambda_1 = {{ power_method.summary.rate.PC1 | round(2) }}$ each time. We start from
      a random vector, multiply {{ params.iterations }} times, and rescale to unit length after each
      product so that nothing overflows. The points gather on the diagonal as the vector turns towards
      $\mathbf{r}_1$.
  - power_iterations: {axes: 1}
  - text: |
      ## Deflation

      For the second axis we do the same, but after each product subtract the part that lies along the
      vector $\mathbf{v}_1$ just found:
      $\mathbf{v} \leftarrow \mathbf{v} - (\mathbf{v}_1^\top \mathbf{v}) \, \mathbf{v}_1$. For the
      third, we subtract the parts along both.
  - power_iterations: {axes: [2, 3]}
  - text: |
      ## Why real solvers do more

      After {{ params.iterations }} iterations the three vectors are
      {{ power_method.summary.angle.PC1 | significant(2) }}°,
      {{ power_method.summary.angle.PC2 | significant(2) }}° and
      {{ power_method.summary.angle.PC3 | significant(2) }}° from the true axes. @fig-convergence shows
      two causes. Convergence is slow wherever an eigenvalue is close to the next: the ratios for PC2
      and PC3 are {{ power_method.summary.rate.PC2 | round(2) }} and
      {{ power_method.summary.rate.PC3 | round(2) }}. And deflation removes the vectors that we found,
      not the true ones, so their errors set a floor under every later axis.

      Subspace iteration improves all the vectors together. Lanczos's method keeps every product and
      picks the best combination of them, which gains far more from the same work. Solvers such as
      ARPACK and IRLBA are built on it.
  - power_convergence: {id: fig-convergence}

checks:
  - name: Centring leaves every gene with mean zero
    that: centred.summary.mean | abs | max < 1e-10
  - name: The power method finds the first eigenvalue to within 1%
    that: (power_method.summary.eigenvalue.PC1 / pca.variance.eigenvalue.PC1 - 1) | abs < 0.01
