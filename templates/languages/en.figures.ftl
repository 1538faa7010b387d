## Figures and tables

part-shown = { $part ->
    [first-rows] The first { $shown } of { $total } rows are shown.
    [even-rows] Of { $total } rows, { $shown } are shown, at even steps.
    [first-groups] The first { $shown } of { $total } groups are shown.
    [first-columns] The first { $shown } of { $total } columns are shown.
    [first-variables] The first { $shown } of { $total } variables are shown.
    [first-components] The first { $shown } of { $total } components are shown.
    [top-annotations] The top { $shown } of { $total } annotations are shown.
    [top-variables] The top { $shown } of { $total } variables are shown.
    [top-individuals] The top { $shown } of { $total } individuals are shown.
    [largest-loadings] The largest { $shown } of { $total } loadings are shown.
    [best-variables] The best-represented { $shown } of { $total } variables are shown.
    [leading-variables] The leading { $shown } of { $total } variables are shown.
    [strongest-variables] The strongest { $shown } of { $total } variables are shown.
    [longest-arrows] The longest { $shown } of { $total } arrows are shown.
   *[furthest-rows] The furthest { $shown } of { $total } flagged rows are shown.
  }
tied-axes-remedy = Set `axes` to show others.
name-and-value = { $name } ({ SIGNIFICANT($value, 3) })
rounded = { SIGNIFICANT($value, 3) }
count = Count
missing = missing
value = Value
variable = Variable
contribution-percent = Contribution (%)
circle-caption = Correlations of the variables with { $axes }.
circle-alt = A correlation circle. Best represented: { $variables }.
circle-annotations = Dashed arrows are annotations, which took no part in the fit.
ranking-equal-share = The dashed line marks an equal share for all.
ranking-highest = The highest are { $values }.
contributions-caption = { $elements ->
    [variables] Contributions of the variables to { $axes }.
   *[individuals] Contributions of the individuals to { $axes }.
  }
cos2-caption = { $elements ->
    [variables] Quality of representation (cos²) of the variables on { $axes }.
   *[individuals] Quality of representation (cos²) of the individuals on { $axes }.
  }
cos2-map-caption = { $elements ->
    [variables] Quality of representation (cos²) of the variables on each component.
   *[individuals] Quality of representation (cos²) of the individuals on each component.
  }
cos2-map-alt = { $elements ->
    [variables] Quality of representation (cos²) of the variables. Highest on { $axis }: { $values }.
   *[individuals] Quality of representation (cos²) of the individuals. Highest on { $axis }: { $values }.
  }
loadings-caption = Loadings of the variables on { $axes }.
loading = Loading
points-sampled = Points are drawn for { $shown } of { $total } rows, chosen at random.
boxplot-standardized = Standard deviations from the mean
boxplot-caption = { GIVEN($colour) ->
    [yes] The distribution of each variable, coloured by { $colour }.
   *[no] The distribution of each variable.
  }
boxplot-alt = Box plots of { $count } variables, whose medians run from { SIGNIFICANT($low, 3) } to { SIGNIFICANT($high, 3) }.
pairs-caption = { GIVEN($colour) ->
    [yes] Each pair of variables, coloured by { $colour }.
   *[no] Each pair of variables.
  }
pairs-alt = Scatter plots of { $count } variables.
correlations-caption = { GIVEN($ordered) ->
    [yes] Correlations between the variables, with similar variables together.
   *[no] Correlations between the variables.
  }
correlations-alt = Correlations of { $count } variables.
pair = { $first } with { $second }
correlations-strongest = The strongest correlations are { $pairs }.
pairs-note = Each panel spans its variables' ranges. The diagonal shows distributions, and the upper half correlations.
map-cos2 = cos²
map-contribution = contribution (%)
map-too-many-for-shapes = Shapes do not show among more than { $most } points, so the map leaves out { $name }. Use it for the colour of a second map.
named-by-name = Named: { $names }.
named-best = { $count ->
    [1] The best represented is named.
   *[other] The { $count } best represented are named.
  }
named-by-cos2 = { GIVEN($total) ->
    [yes] Of the { $total } with a cos² of at least { GENERAL($least) } on the plane, the best { $count } are named.
   *[no] Only those with a cos² of at least { GENERAL($least) } on the plane are named.
  }
named-by-contribution = { $count ->
    [1] The one that contributes most to the plane is named
   *[other] The { $count } that contribute most to the plane are named
  }{ GIVEN($least) ->
    [yes] , among those with a cos² of at least { GENERAL($least) }
   *[no] {""}
  }.
circle-named-and-best = Of { $total } variables, { $shown } are shown: those that are named, and then the best represented.
map-centres = Crosses mark the centres by { $name }.
map-named = The { $count } furthest from the centre are named.
map-projected = { $count ->
    [1] Hollow: { $count } row that took no part in the fit.
   *[other] Hollow: { $count } rows that took no part in the fit.
  }
ellipses = { $kind ->
    [data] Ellipses of the data: each holds a new row of its group with probability { GENERAL($level) }%.
   *[mean] Ellipses of the mean: each holds its group's true mean with probability { GENERAL($level) }%.
  }
ellipses-of-means = They rest on the means of { $units }.
ellipses-wide = That of a small group is wide, and may run off the map.
ellipses-lacking = { GIVEN($dependent) ->
    [yes] Too few independent rows for one: { $groups }.
   *[no] Too few rows for one: { $groups }.
  }
biplot-scaled = All arrows are scaled by one factor.
map-caption = { GIVEN($biplot) ->
    [yes] Individuals and variables
   *[no] The individuals
  } on { $axes }{ GIVEN($colour) ->
    [yes] , coloured by { $colour }
   *[no] {""}
  }{ GIVEN($shape) ->
    [yes] , shaped by { $shape }
   *[no] {""}
  }{ GIVEN($size) ->
    [yes] , sized by { $size }
   *[no] {""}
  }.
map-alt = A map of { $count } individuals. { $axis } runs from { $low } to { $high }.
planes-caption = The individuals on each plane of { $axes }{ GIVEN($colour) ->
    [yes] , coloured by { $colour }
   *[no] {""}
  }{ GIVEN($shape) ->
    [yes] , shaped by { $shape }
   *[no] {""}
  }.
planes-alt = Maps of { $count } individuals on { $axes }.
power-verdict = { GIVEN($done) ->
    [yes] { $done } converged{ GIVEN($failed) ->
        [yes] ; { $failed } did not converge
       *[no] {""}
      }
   *[no] { $failed } did not converge
  } to a residual of { GENERAL($tolerance) } in { $count ->
    [1] { $count } iteration
   *[other] { $count } iterations
  }.
power-panel = { GENERAL($iteration) }:  { SIGNIFICANT($angle, 2) }°
power-loading = Loading on { $axis }
power-name = Power method
power-iterations-caption = The power method on its way to { $axis }.
power-iterations-alt = The angle to { $axis } goes from { SIGNIFICANT($first, 2) }° to { SIGNIFICANT($last, 2) }°.
power-iterations-note = Each panel gives the iteration and the angle to { $axis }.
iteration = Iteration
convergence-caption = Convergence of the power method.
convergence-alt = Angles and residuals against the iteration.
power-summary-caption = The power method after its last iteration. Angles are in degrees.
power-comparison-caption = { $count ->
    [1] The angle in degrees that each method reaches with { $count } product.
   *[other] The angle in degrees that each method reaches with { $count } products.
  }
power-subspace = Subspace iteration
power-predicted = Predicted rate
power-inherited = Inherited error
power-angle = Angle (degrees)
power-tolerance = Tolerance
power-residual = Residual
convergence-note = Above: the angle to the true axis, the rate that the eigenvalues predict, and the floor that deflation inherits from earlier vectors. Subspace iteration and Lanczos end on the same { $count ->
    [1] { $count } product
   *[other] { $count } products
  } in all. Below: the relative residual.
profile-mean = Mean
profile-range = Least and greatest
profile-omitted = Not shown: { $names }.
profile-caption = The individuals' values along the variables.
profile-alt = The mean peaks at { $peak } ({ SIGNIFICANT($high, 3) }), and is lowest at { $trough } ({ SIGNIFICANT($low, 3) }).
reconstruction-correlation = The correlation is { FIXED($r, 2) }.
reconstruction-caption = { $count ->
    [1] { $name }: observed values against their reconstruction from { $count } component.
   *[other] { $name }: observed values against their reconstruction from { $count } components.
  }
reconstruction-alt = Values of { $name } against their reconstruction.
reconstruction-diagonal = On the dashed line the two are equal.
reconstruction-jitter = Observed zeros are spread to their left.
error-measure = { $measure ->
    [percent] Squared error (% of the total)
    [rmse] Root mean squared error
   *[squared_error] Squared error
  }
observed = { GIVEN($standardized) ->
    [yes] Observed (standardised)
   *[no] Observed
  }
reconstructed = { GIVEN($standardized) ->
    [yes] Reconstructed (standardised)
   *[no] Reconstructed
  }
error-components = Components used
error-caption = The error of the reconstruction against the number of components.
error-alt = The error falls with each component, to { FIXED($percent, 1) }% of the total with { GENERAL($count) }.
rotation-caption = Correlations of the variables with { $count } components rotated by varimax.
rotation-alt = A heat map. Strongest on RC1: { $first }; on RC2: { $second }.
rotation-note = Percentages are shares of the whole variance.
top-variables-order = Individuals run from the lowest score at the left to the highest.
top-variables-ends = The { GENERAL($low) } lowest and { GENERAL($high) } highest of { $total } are shown.
top-variables-colours = Colours are standard deviations from each variable's mean, up to ±{ GENERAL($limit) }.
top-variables-caption = { GIVEN($by) ->
    [yes] The leading variables of { $axes }, under a bar of { $by }.
   *[no] The leading variables of { $axes }.
  }
top-variables-alt = Heat maps. { $axis } is led by { $loadings }.


## Charts

chart-values = { GIVEN($by) ->
    [yes] Values of { $y } by { $by }.
   *[no] Values of { $y }.
  }
chart-distribution = { GIVEN($by) ->
    [yes] Distribution of { $y } by { $by }.
   *[no] Distribution of { $y }.
  }
chart-sum = { GIVEN($by) ->
    [yes] Total of { $y } by { $by }.
   *[no] Total of { $y }.
  }
chart-count = { GIVEN($by) ->
    [yes] Number of rows by { $by }.
   *[no] Number of rows.
  }
chart-over-time = { GIVEN($by) ->
    [yes] Values of { $y } over time, by { $by }.
   *[no] Values of { $y } over time.
  }
chart-against = Values of { $y }{ GIVEN($x) ->
    [yes] {" "}against { $x }
   *[no] {""}
  }{ GIVEN($by) ->
    [yes] , by { $by }
   *[no] {""}
  }.
chart-shares = { GIVEN($y) ->
    [yes] Shares of { $y }
   *[no] Shares of the rows
  }{ GIVEN($by) ->
    [yes] {" "}by { $by }
   *[no] {""}
  }.
chart-mean = Mean of { $y }{ GIVEN($by) ->
    [yes] {" "}by { $by }
   *[no] {""}
  }{ GIVEN($level) ->
    [yes] , with { GENERAL($level) }% confidence intervals
   *[no] {""}
  }.
chart-title-percent = Share (%)
chart-title-mean = { GIVEN($name) ->
    [yes] Mean of { $name }
   *[no] Mean
  }
chart-title-sum = { GIVEN($name) ->
    [yes] Total of { $name }
   *[no] Total
  }
period-hour = hour
period-day = day
period-week = week
period-month = month
period-quarter = quarter
period-year = year
chart-weeks = Weeks start on Monday.
chart-stacked = The groups are stacked.
chart-percent-of-bar = Each bar adds up to 100%.
chart-percent-of-all = { $panels ->
    [1] The bars add up to 100%.
   *[other] The bars of each panel add up to 100%.
  }
chart-free-scales = Each panel has its own scale.
chart-boxes = Boxes span the quartiles, with a line at the median. Whiskers reach the furthest values within 1.5 box lengths. { GIVEN($all) ->
    [yes] Each point is a row.
   *[no] Points are the rows beyond them.
  }
chart-intervals = { GIVEN($level) ->
    [yes] The { GENERAL($level) }% confidence intervals are Student's t, and take the rows as independent.
   *[no] The intervals are Student's t, and take the rows as independent.
  }
chart-intervals-of-subjects = { GIVEN($level) ->
    [yes] The { GENERAL($level) }% confidence intervals are Student's t, with each { $name } as one unit, since its rows are not independent.
   *[no] The intervals are Student's t, with each { $name } as one unit, since its rows are not independent.
  }
chart-intervals-in-time = { GIVEN($level) ->
    [yes] The { GENERAL($level) }% confidence intervals are Student's t, and allow for the likeness of rows that are close in time.
   *[no] The intervals are Student's t, and allow for the likeness of rows that are close in time.
  }
chart-drifts = A chart's rows drift so much in time that their means have no interval. Chart them per month or per year, or set the chart's level to 0. To take the rows as independent, set independent to true under data.
chart-shown = Shown: { $names }.
chart-no-intervals = No group has enough independent rows for an interval.
chart-some-intervals = { GIVEN($names) ->
    [yes] Too few independent rows for one: { $names }.
   *[no] { $count } groups have too few independent rows for one.
  }
chart-group = { GIVEN($within) ->
    [yes] { $name } ({ $within })
   *[no] { $name }
  }
chart-size = n = { $count }{ $groups ->
    [1] {""}
   *[other] {" "}in each group
  }{ GIVEN($subject) ->
    [yes] , counting each { $subject } once
   *[no] {""}
  }.
chart-size-range = { GIVEN($subject) ->
    [yes] n = { $low } to { $high } in each group, counting each { $subject } once.
   *[no] n = { $low } to { $high } in each group.
  }
chart-size-of = { $count } for { $name }
chart-sizes = { GIVEN($subject) ->
    [yes] Counting each { $subject } once, n = { $sizes }.
   *[no] n = { $sizes }.
  }
chart-trends = { $count ->
    [1] The trend by least squares, { $unit }, is { $slopes }.
   *[other] Trends by least squares, { $unit }: { $slopes }.
  }
chart-many-trends = The { $count } trends by least squares, { $unit }, run from { $low } to { $high }.
chart-no-trend = { GIVEN($names) ->
    [yes] Too few different points for a trend: { $names }.
   *[no] There are too few different points for a trend.
  }
slope = { GIVEN($falls) ->
    [yes] −
   *[no] +
  }{ SIGNIFICANT($size, 3) } (r = { SIGNED($r) })
slope-percent = { GIVEN($falls) ->
    [yes] −
   *[no] +
  }{ SIGNIFICANT($size, 3) }% (r = { SIGNED($r) })
slope-factor = ×{ SIGNIFICANT($factor, 3) } (r = { SIGNED($r) })
slope-level = 0
slope-of = { GIVEN($name) ->
    [yes] { $slope } for { $name }
   *[no] { $slope }
  }
slope-unit = per unit of { $name }
slope-tenfold = per tenfold rise of { $name }
slope-row = per step
slope-minute = per minute
slope-hour = per hour
slope-day = per day
slope-month = per month
slope-year = per year
chart-gaps = { GIVEN($values) ->
    [yes] { $count ->
        [1] Left out for gaps: { $count } value.
       *[other] Left out for gaps: { $count } values.
      }
   *[no] { $count ->
        [1] Left out for gaps: { $count } row.
       *[other] Left out for gaps: { $count } rows.
      }
  }
chart-ambiguous-dates = The day and the month in '{ $name }' could be either way round. Write dates as 2021-03-04.
chart-evenly-spaced = Until then, the chart spaces them evenly, in the order of the rows.
chart-repeats = Several rows have { $group } as their { $name }, and each has a bar of its own. To combine them, set the chart's statistic to sum, mean or count.
chart-too-many-times = A chart has room for only the first { $most } times of { $name }. Draw a line, or gather them per month or per year.
heat-rows-unnamed = The rows are too many to name.
heat-columns = { $count } columns
heat-log = Colours are on a log scale.
heat-gaps = Grey marks a gap.
chart-alt-scatter = A scatter chart.
chart-alt-line = A line chart.
chart-alt-bar = A bar chart.
chart-alt-box = Box plots.
chart-alt-histogram = A histogram.
chart-alt-heat = A heat map.
chart-alt-range = The values run from { $low } to { $high }.
chart-alt-ends = The lowest is { SIGNIFICANT($least, 3) }, at { $low }, and the highest { SIGNIFICANT($most, 3) }, at { $high }.


## Inside figures

stability-angle = Angle to the original axis (°)
stability-turn = How far the axis turns
not-labelled = { $count } not labelled
key-projected = projected
key-sd = sd
log-scale = { $title }, log scale
key-high = high
key-low = low
scree-key = Components to keep
component = Component
dendrogram-height = Height (Ward)
alt-with-words = { $alt } Written on it: { $words }.
