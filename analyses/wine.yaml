title: Is this wine what its label says?
subtitle: Quality control with a principal component model
abstract: >
  A model of one cultivar's chemistry was fitted to {{ outliers.limits.rows.fitted }} of its wines.
  Of {{ control_test.limits.rows.new }} more from that cultivar it flags
  {{ control_test.limits.flagged.new }}, and of {{ outliers.limits.rows.new }} from two other
  cultivars it flags {{ outliers.limits.flagged.new }}. Each flag comes with the measurements behind it.

params:
  level: 0.99
  components: 3
  controls: [A05, A10, A15, A20, A25, A30, A35, A40, A45, A50, A55]

data: ../data/wine.csv

steps:
  - select: {name: controls, where: {wine: "{{ params.controls }}"}}
  - select: {name: others, where: {cultivar: {exclude: A}}}
  - select: {where: {cultivar: A, wine: {exclude: "{{ params.controls }}"}}}
  - pca
  - rotate: {components: "{{ params.components }}"}
  - project: {rows: others}
  - outliers: {components: "{{ params.components }}", level: "{{ params.level }}"}
  - project: {name: control_scores, rows: controls}
  - outliers:
      name: control_test
      projection: control_scores
      components: "{{ params.components }}"
      level: "{{ params.level }}"

report:
  - text: |
      # The question

      A laboratory made {{ data.values.shape[1] }} measurements of each of {{ data.values.shape[0] }}
      wines from one region of Italy. They come from three cultivars, here A, B and C. Suppose that
      a buyer pays for A, and wants to know of each delivery whether it is like the wines accepted
      before. Nobody can list every way in which it might differ, so we describe only what is normal,
      and measure each wine's distance from that.

      The *reference* is {{ select.values.shape[0] }} wines of cultivar A. Another
      {{ controls.values.shape[0] }} are kept back as *controls*, which should pass. The
      {{ others.values.shape[0] }} wines of B and C stand for wrong deliveries, which should not.
  - boxplot:
      of: data
      id: fig-variables
      standardize: true
      color: cultivar
      caption: Every measurement of every wine. On each one, the cultivars overlap.

  - text: |
      # What is normal

      The measurements are in different units, so each is standardised by the mean and standard
      deviation of the reference. The model keeps the first $k = {{ params.components }}$ principal
      components (@fig-scree), which hold {{ rotate.variance.cumulative | last | round }}% of the
      reference's variance.
  - scree: {id: fig-scree}
  - text: |
      Rotating those axes changes no distance, and makes them easier to name (@fig-rotation). RC1 is
      led by {{ rotate.correlations.RC1 | abs | top(3) | words }}; RC2 by
      {{ rotate.correlations.RC2 | abs | top(2) | words }}. Among normal wines, the measurements of such
      a group move together.
  - rotation: {id: fig-rotation}

  - text: |
      # Two ways to be unusual

      A wine $\mathbf z$ with scores $\mathbf f = \mathbf V_k^\top \mathbf z$ has two distances:

      $$T^2 = \sum_{j=1}^k \frac{f_j^2}{\lambda_j}, \qquad Q = \| \mathbf z - \mathbf V_k \mathbf f \|^2 .$$

      A high $T^2$ marks a wine that varies in the usual directions, only further. A high $Q$ marks one
      that breaks the usual relations between the measurements. Each has a limit that
      {{ 100 * params.level }}% of normal wines should stay within. A new wine had no say
      in the axes, so its limits are wider: {{ outliers.limits.t2.new | round(1) }} against
      {{ outliers.limits.t2.fitted | round(1) }} for $T^2$, and {{ outliers.limits.q.new | round(1) }}
      against {{ outliers.limits.q.fitted | round(1) }} for $Q$.

      ## The reference and the controls

      The limits flag {{ control_test.limits.flagged.fitted }} of the reference wines and
      {{ control_test.limits.flagged.new }} of the controls (@fig-controls). A flag is a reason to
      check a wine's record, not to delete it, so the reference stays whole.
  - outliers:
      of: control_test
      id: fig-controls
      caption: The reference (left) and the controls (right).
  - outlier_table: {of: control_test, caption: Wines of cultivar A beyond a limit.}

  - text: |
      ## The other cultivars

      Of the {{ outliers.limits.rows.new }} wrong deliveries, {{ outliers.limits.flagged.new }} are
      flagged (@fig-others). It is $Q$ that catches them: on average it stands at
      {{ outliers.projected.q_ratio | mean | round(1) }} times its limit, and $T^2$ at
      {{ outliers.projected.t2_ratio | mean | round(1) }} times its own. These wines differ from A
      mostly in directions that a map of its first axes leaves out.
  - outliers:
      id: fig-others
      color: cultivar
      labels: 4
      caption: The reference (left) and the wines of the other two cultivars (right).
  - outlier_table: {top: 8}
  - text: |
      The furthest is {{ outliers.flagged.labels[0] }}, at
      {{ outliers.flagged.ratio | first | round(1) }} times the limit. @fig-causes shows which
      measurements to repeat before turning such a delivery away.
  - outlier_contributions: {id: fig-causes}

  - text: |
      # What the test cannot do

      It passes {{ outliers.limits.rows.new - outliers.limits.flagged.new }} wines that are not of
      cultivar A; the nearest to the model is {{ outliers.projected.q | bottom }}. A pass means that
      these measurements do not tell a wine from the reference, and no more. A lower `level` would
      catch more wrong deliveries and refuse more good ones. And {{ controls.values.shape[0] }} controls
      are too few to measure a rate of false alarms.

      # Methods
  - methods

checks:
  - name: At most one control is flagged
    that: control_test.limits.flagged.new <= 1
  - name: Three quarters of the wrong deliveries are flagged
    that: outliers.limits.flagged.new >= 0.75 * outliers.limits.rows.new
  - name: Q catches more than T² does
    that: outliers.projected.q_ratio | mean > 2 * outliers.projected.t2_ratio | mean
