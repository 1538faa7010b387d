### Every word that reportgen puts in a report, in Fluent's syntax: https://projectfluent.org
### Errors, and whatever else only the terminal shows, stay in the code.
###
### A whole number is written with marks between its thousands. These functions do the rest:
###   FIXED($x, 1)        one decimal             GENERAL($x)   as typed, to at most six digits
###   SIGNIFICANT($x, 2)  two significant digits  GROUPED($x)   the same, with thousands marked
###   SHARE($x)           a percentage's digits   SIGNED($x)    two decimals, and a true minus
###   BRIEF($name)        cuts a long name        GIVEN($x)     yes, or no for false, 0 or empty


## Numbers and lists

decimal-mark = {"."}
group-mark = ,
# $first is a series of one or more.
list = { $first } and { $last }
more = { $count } more
yes-or-no = { GIVEN($yes) ->
    [yes] yes
   *[no] no
  }
series = { JOIN($parts, ", ") }
clauses = { JOIN($parts, "; ") }
sentences = { JOIN($parts, " ") }
unbroken = { UNBROKEN($text) }


## Reading

# The headings of the `reading` block.
fact = { $subject ->
    [file] File
    [format] Format
    [size] Size
    [encoding] Encoding
    [separator] Separator
    [decimal-mark] Decimal mark
    [header] Header
    [index] Index
    [annotations] Annotations
    [variables] Variables
    [skipped] Skipped
    [empty-rows] Empty rows
    [sections] Sections
    [units] Units
    [gaps] Gaps
    [detection-limits] Detection limits
    [transposed] Transposed
    [sample-sheet] Sample sheet
    [sheet] Sheet
    [hidden] Hidden
    [layer] Layer
    [modality] Modality
    [genome] Genome
    [feature-type] Feature type
    [patterns] Patterns
    [annotation-rows] Rows of annotations
    [variable-annotations] Annotations of the variables
    [flags] Flags
    [dates] Dates
    [value-labels] Value labels
    [table] Table
    [repeated-labels] Repeated labels
    [repeated-names] Repeated names
   *[kept] Kept
  }
read-layer = { GIVEN($others) ->
    [yes] { $layer }, not { $others }
   *[no] { $layer }
  }
the-data = the data
read-size = { $rows ->
    [1] { $rows } individual
   *[other] { $rows } individuals
  } and { $columns ->
    [1] { $columns } variable
   *[other] { $columns } variables
  }
no-annotations = none
read-file = { $name }{ GIVEN($size) ->
    [yes] {" "}({ $size })
   *[no] {""}
  }{ GIVEN($archive) ->
    [yes] , in { $archive }
   *[no] {""}
  }
file-size = { FIXED($size, 1) } { $unit }
file-size-in-bytes = { GENERAL($size) } bytes
read-transposed = the columns of the source are the individuals
left-out-empty-columns = { $count ->
    [1] Left out of { $source }, { $count } empty column: { $names }.
   *[other] Left out of { $source }, { $count } empty columns: { $names }.
  }
format-arrow = Arrow or Feather
left-out-nested-columns = Left out of { $source }, columns of lists or bytes: { $names }.
left-out-stored-labels = Left out of { $source }, its stored row labels, which no longer match its rows.
format-parquet-parts = { $count ->
    [1] Parquet, in { $count } part
   *[other] Parquet, in { $count } parts
  }
left-out-other-files = Left out of { $source }, what is not Parquet: { $names }.
low-readings-in-annotations = In annotations, { $cells } became gaps.
reason-low-readings = Readings below a limit of detection were taken to be half of that limit.
reason-nd-is-low = The file says that ND means not detected, so it was read as a low value.
reason-nd-is-gap = The file says that ND means no data, so it was read as a gap.
low-readings = { $count ->
    [1] { $count } cell ({ $texts }) of { $columns }
   *[other] { $count } cells ({ $texts }) of { $columns }
  }
low-readings-no-limit = { GIVEN($columns) ->
    [yes] Where a cell gave no limit, it was found by { $columns }.
   *[no] Where no limit was given, the least measured value stood for it.
  }
low-readings-note = { $method ->
    [half] In { $source }, readings below a limit of detection were replaced with half the limit: { $cells }.
    [limit] In { $source }, readings below a limit of detection were replaced with the limit: { $cells }.
    [zero] In { $source }, readings below a limit of detection were replaced with 0: { $cells }.
   *[missing] In { $source }, readings below a limit of detection were replaced with gaps: { $cells }.
  }
low-readings-method = Readings below the limit of detection were replaced with { $method ->
    [half] half the limit
    [limit] the limit
    [zero] 0
   *[missing] gaps
  } ({ $count ->
    [1] { $count } value
   *[other] { $count } values
  }).
gap-mark-note = { $count ->
    [1] In { $source }, { $mark } was read as a gap: { $count } value of { $columns }.
   *[other] In { $source }, { $mark } was read as a gap: { $count } values of { $columns }.
  }
gap-mark-method = { $count ->
    [1] Values written as { $mark } were treated as missing ({ $count } value).
   *[other] Values written as { $mark } were treated as missing ({ $count } values).
  }
reason-gap-codes = Gaps were taken to be written as { $codes }, far from all the other values.
read-repeats = { $count } given a suffix: the second '{ $name }' is '{ $new }'
decimal-mark-name = { GIVEN($comma) ->
    [yes] comma
   *[no] point
  }
index-reason = { GIVEN($name) ->
    [yes] { $name },{" "}
   *[no] {""}
  }{ $why ->
    [option] set by an option
    [own] the table's own index
    [unnamed] the unnamed first column
    [rising] a first column of increasing whole numbers
    [first] the first column
    [text] the first column of text with no repeats
   *[number] the row number, from 1 at the first row of data
  }
annotation-reason = { $why ->
    [option] { $name } (set by an option)
    [text] { $name } (text)
    [unlisted] { $name } (not among the variables)
    [unnamed] { $name } (has no name)
    [genes] { $name } (describes genes)
    [group] { $name } (named as a group)
    [date] { $name } (named as a date)
    [id] { $name } (named as an id)
    [format] { $name } (set apart by the format)
    [labelled] { $name } (has value labels)
    [digits] { $name } (holds dates)
    [counter] { $name } (counts the rows)
   *[numbering] { $name } (numbers groups of rows)
  }
read-units-in-cells = Column '{ $name }' is not analysed, since cells such as '{ $cell }' are text. To make it a variable, move the unit to the header.
left-out-totals = Left out of { $source }, what summarises the other rows: { $names }.
format-text = delimited text
separator-name = { $name ->
    [tab] tab
    [tabs] runs of tabs
    [semicolon] semicolon
    [bar] vertical bar
    [comma] comma
    [spaces] spaces
   *[other] { $mark }
  }
read-sections = In { $source }, { $count } rows with no values were read as titles of the rows below them, and make the annotation '{ $name }': { $titles }.
read-header = { $rows ->
    [0] none
    [1] the first row of the table
   *[other] the first two rows of the table, joined
  }
left-out-titles = { $unit ->
    [row] { $count ->
        [1] Left out of { $source }, { $count } row above the table: { $texts }.
       *[other] Left out of { $source }, { $count } rows above the table: { $texts }.
      }
   *[line] { $count ->
        [1] Left out of { $source }, { $count } line above the table: { $texts }.
       *[other] Left out of { $source }, { $count } lines above the table: { $texts }.
      }
  }
read-titles = { $unit ->
    [row] { $count ->
        [1] { $count } row above the table: { $texts }.
       *[other] { $count } rows above the table: { $texts }.
      }
   *[line] { $count ->
        [1] { $count } line above the table: { $texts }.
       *[other] { $count } lines above the table: { $texts }.
      }
  }
read-empty-rows = { $count } skipped
left-out-remarks = { $kind ->
    [comment] { $count ->
        [1] Left out of { $source }, { $count } comment: { $texts }.
       *[other] Left out of { $source }, { $count } comments: { $texts }.
      }
   *[footnote] { $count ->
        [1] Left out of { $source }, { $count } footnote: { $texts }.
       *[other] Left out of { $source }, { $count } footnotes: { $texts }.
      }
  }
format-10x-hdf5 = 10x HDF5, version { $version }
format-10x-folder = 10x folder
left-out-features = { $count ->
    [1] Left out of { $source }, { $count } feature of another type: { $types }.
   *[other] Left out of { $source }, { $count } features of another type: { $types }.
  }
format-python = { $type }, from Python
sample-sheet = { $sheet }, joined by { GIVEN($key) ->
    [yes] '{ $key }'
   *[no] its labels
  }, adds { GIVEN($added) ->
    [yes] { $added }
   *[no] nothing
  }.
sample-sheet-unused = { $count ->
    [1] { $sheet } has { $count } row with no data: { $names }.
   *[other] { $sheet } has { $count } rows with no data: { $names }.
  }
sample-sheet-lanes = { $sheet } has several rows for some samples.{ GIVEN($names) ->
    [yes] {" "}Left out, what differs between them: { $names }.
   *[no] {""}
  }
sample-sheet-paths = Labels that are paths were replaced with their names in { $sheet }: '{ $old }' is '{ $new }'.
format-statistical = { $program } data file
read-declared-gaps = { $count ->
    [1] { $source } declares some codes to be missing, which were read as gaps: { $count } value of { $names }.
   *[other] { $source } declares some codes to be missing, which were read as gaps: { $count } values of { $names }.
  }
left-out-weights = Left out of { $source }, the weights of its rows.
format-workbook = workbook
read-first-sheet = Of { $source }, sheet '{ $name }' was read, not { $others }.
read-sheet = Sheet '{ $name }' was read.
left-out-hidden = Left out of { $source }, what is hidden: { $hidden }.
read-hidden = In { $source }, what is hidden was read too: { $hidden }.
hidden-rows = { $count ->
    [1] { $count } row ({ $names })
   *[other] { $count } rows ({ $names })
  }
hidden-columns = { $count ->
    [1] { $count } column ({ $names })
   *[other] { $count } columns ({ $names })
  }
read-lines-above = { $unit ->
    [row] { $count ->
        [1] The first row was skipped.
       *[other] The first { $count } rows were skipped.
      }
   *[line] { $count ->
        [1] The first line was skipped.
       *[other] The first { $count } lines were skipped.
      }
  }
read-lines-below = { $unit ->
    [row] { $count ->
        [1] Row { $first }, which ends the table, was skipped.
       *[other] From row { $first } on, { $count } rows were skipped.
      }
   *[line] { $count ->
        [1] Line { $first }, which ends the table, was skipped.
       *[other] From line { $first } on, { $count } lines were skipped.
      }
  }
read-rows-under-header = { $count ->
    [1] { $count } row under the header: { $texts }.
   *[other] { $count } rows under the header: { $texts }.
  }
read-annotation-rows = { $count ->
    [1] In { $source }, the row under the header describes the columns, and was kept as the annotation { $names }.
   *[other] In { $source }, { $count } rows under the header describe the columns, and were kept as the annotations { $names }.
  }
read-preamble = What describes each column above the table was kept: { $names }.
read-pattern = { $count ->
    [1] '{ $pattern }' fits { $count } column.
   *[other] '{ $pattern }' fits { $count } columns.
  }{ GIVEN($new) ->
    [yes] {" "}'{ $old }' is now '{ $new }'.
   *[no] {""}
  }
read-chosen = The option 'variables' keeps { $count } of { $total }.
read-variable-names = They are named by '{ $name }', and their former names are the annotation '{ $key }'.
read-variable-names-repeats = { $count ->
    [1] { $count } repeated name was given a suffix.
   *[other] { $count } repeated names were given a suffix.
  }
read-variable-names-gaps = { $count ->
    [1] { $count } variable has no such name, and keeps its own.
   *[other] { $count } variables have no such name, and keep their own.
  }
flag-count = { $count ->
    [1] { $flag } ({ $count } cell)
   *[other] { $flag } ({ $count } cells)
  }
read-flags = In { $source }, letters after a value were read as flags, and taken off: { $flags }, in { $columns }.
read-dates = The numbers of { $names } were read as dates.
read-scales = In { $source }, { $names } are answers on a shared scale, so their codes were read as numbers and not as groups.
several-files = { $others ->
    [0] { $first }
    [1] { $first } and { $others } other file
   *[other] { $first } and { $others } other files
  }
read-files = { $count ->
    [1] { $count } file: { $names }
   *[other] { $count } files: { $names }
  }
read-more-notes = { $count ->
    [1] { $count } more note on single files is not shown.
   *[other] { $count } more notes on single files are not shown.
  }
read-unshared-columns = Columns that some files lack have gaps in those files' rows: { $names }.
read-labels-from-files = each row is labelled by its file
left-out-differing-descriptions = Left out of { $source }, descriptions of the variables on which the files differ: { $names }.
fact-detail = { UNCAPITALIZED($subject) }: { $value }
level-absent = These data have no column '{ $column }', so each report has all of their rows.
level-note = { GIVEN($first) ->
    [yes] This report is on
   *[no] This step keeps
  } the { $kept } of { $total ->
    [1] { $total } row
   *[other] { $total } rows
  } whose { $column } is { $level }.
level-method = { $total ->
    [1] Only the { $kept } of { $total } row whose { $column } is { $level } were kept.
   *[other] Only the { $kept } of { $total } rows whose { $column } is { $level } were kept.
  }
level-fact = { $total ->
    [1] the { $kept } of { $total } row whose { $column } is { $level }
   *[other] the { $kept } of { $total } rows whose { $column } is { $level }
  }


## Preparing the data

select-is = { $column } is { $values }
select-is-not = { $column } is not { $values }
select-at-least = { $column } is at least { GENERAL($value) }
select-at-most = { $column } is at most { GENERAL($value) }
select-known = { $column } is known
select-any-of = { $count ->
    [1] { $first }
    [2] { $first } or { $last }
   *[other] one of { $all }
  }
select-row-total = the total is at least { GROUPED($value) }
select-where = Individuals were kept where { $conditions }.
select-without = These individuals were left out: { $names }.
select-variables = The variables were limited to { $names }.
select-drop = The data were taken without { $names }.
select-column-total = Variables were kept where the total is at least { GROUPED($value) }.
select-share = { $side ->
    [rows] { $total ->
        [1] { $kept } of { $total } individual
       *[other] { $kept } of { $total } individuals
      }
   *[columns] { $total ->
        [1] { $kept } of { $total } variable
       *[other] { $kept } of { $total } variables
      }
  }
select-note = { GIVEN($name) ->
    [yes] The selection '{ $name }' keeps { $shares }.
   *[no] The selection keeps { $shares }.
  }
number = { GENERAL($value) }
bin-method = The values of { $column } were cut at { $breaks } into the { $count } groups of { $into }, each of which includes its lower end.
missing-unsettled = The values that fill the gaps had not settled when the iteration stopped. Fewer `components` would settle sooner.
missing-filled-how = { $method ->
    [pca] by regularised iterative PCA with { $components ->
        [1] { $components } component
       *[other] { $components } components
      }
    [half_min] with half the least value above zero of each variable
   *[mean] with the mean of each variable
  }
missing-filled-note = Filled { $count ->
    [1] { $count } missing value
   *[other] { $count } missing values
  } ({ SIGNIFICANT($percent, 2) }% of all) { $how }, in { $columns }.
missing-filled-method = The { $count ->
    [1] { $count } missing value ({ SIGNIFICANT($percent, 2) }% of all) was
   *[other] { $count } missing values ({ SIGNIFICANT($percent, 2) }% of all) were
  } imputed { $how }.
missing-mostly-filled = Over half of the values were filled in these rows, which may make an axis of their own: { $names }.
missing-zeros-method = Zeros were taken for missing values.
missing-rare-note = Left out for having a value in under { GENERAL($percent) }% of the rows, { $count } of { $total } variables: { $names }.
missing-rare-method = Variables with a value in under { GENERAL($percent) }% of the rows were left out ({ $count } of { $total }).
missing-dropped-note = { $total ->
    [1] Left out for missing values, { $count } of { $total } row: { $names }.
   *[other] Left out for missing values, { $count } of { $total } rows: { $names }.
  }
missing-dropped-method = { $total ->
    [1] Rows with a missing value were left out ({ $count } of { $total } row).
   *[other] Rows with a missing value were left out ({ $count } of { $total } rows).
  }
blank-rows-method = Rows with no value at all were left out ({ $count }).
blank-rows-note = { $total ->
    [1] Left out for having no value at all, { $count } of { $total } row: { $names }.
   *[other] Left out for having no value at all, { $count } of { $total } rows: { $names }.
  }
normalize-note = { $total ->
    [1] Left out for a total of zero, { $count } of { $total } row: { $names }.
   *[other] Left out for a total of zero, { $count } of { $total } rows: { $names }.
  }
diff-note = Left out for having no row before it to subtract: { $name }.
replay-filled = { $count ->
    [1] Filled from the fitted rows, { $count } missing value.
   *[other] Filled from the fitted rows, { $count } missing values.
  }
normalize-method = { $empty ->
    [0] Each row was scaled to a total of { GROUPED($total) }.
    [1] Each row was scaled to a total of { GROUPED($total) }, after leaving out { $empty } row with a total of zero.
   *[other] Each row was scaled to a total of { GROUPED($total) }, after leaving out { $empty } rows with a total of zero.
  }
normalize-whole-rows = { GIVEN($ratios) ->
    [yes] The ratios include the variables that were not chosen.
   *[no] The totals include the variables that were not chosen.
  }
median-ratio-method = { GIVEN($complete) ->
    [yes] Each row was divided by its size factor, as in DESeq2: the median ratio of its values to the variables' geometric means, over the variables with no zero or gap ({ $count }).
   *[no] Each row was divided by its size factor: the median ratio of its values to the variables' geometric means. Few variables were without a zero or gap, so both were taken over the values above zero, in all variables that had any ({ $count }).
  }
clip-method = { GIVEN($least) ->
    [yes] { GIVEN($most) ->
        [yes] The standardised values were clipped at { GENERAL($least) } and { GENERAL($most) }.
       *[no] The standardised values were clipped from below at { GENERAL($least) }.
      }
   *[no] The standardised values were clipped from above at { GENERAL($most) }.
  }
regress-term = { $levels ->
    [0] { $name } (as a straight line)
   *[other] { $name } ({ $levels } groups)
  }
regress-method = { GIVEN($kept) ->
    [yes] Each variable was fitted by least squares on { $removed } together with { $kept }. The centred effect of the former was subtracted, and that of the latter kept.
   *[no] Each variable was fitted by least squares on { $removed }, and that centred effect was subtracted.
  }
regress-uneven = In these rows, { $kept } partly goes with { $removed }. After the regression, chance differences in { $kept } have up to { FIXED($times, 1) } times their usual variance, so maps overstate them. The tests allow for that.
regress-allowed = The tests allow for the { $count ->
    [1] degree of freedom
   *[other] { $count } degrees of freedom
  } that the regression used, and for any variance that it added.
level-label = { $name }={ $level }
level-gap = (missing)
value-absent = { GIVEN($near) ->
    [yes] An expression looks for the value '{ $value }', which the data do not have. They have '{ $near }'.
   *[no] An expression looks for the value '{ $value }', which the data do not have.
  }
derive-formula = { $name } as { $formula }
derive-method = { $count ->
    [1] One column was computed: { $formulas }.
   *[other] These columns were computed: { $formulas }.
  }
derive-gaps = { $count ->
    [1] { $name } could not be computed in one row, as after a division by zero, and is missing there: { $names }.
   *[other] { $name } could not be computed in { $count } rows, as after a division by zero, and is missing there: { $names }.
  }
select-holds = { $condition } holds
select-where-variables = Variables were kept where { $conditions }.
select-undecided = { $side ->
    [rows] Individuals left out because a missing value leaves the condition undecided ({ $count }): { $names }.
   *[columns] Variables left out because a missing value leaves the condition undecided ({ $count }): { $names }.
  }
sample-note = { $count } of the { $total } rows were drawn at random.
sample-method = { $count } of the { $total } rows were drawn at random, without replacement and with a fixed seed.
groups-gaps = Left out for having no { $columns }, { $count } of { $total } rows: { $names }.
groups-varying = These columns have several values in a group, and so are not carried over: { $names }.
groups-rows-lost = { $count ->
    [1] One row is left out, since its group is not known.
   *[other] { $count } rows are left out, since their group is not known.
  }
groups-values-lost = { $count ->
    [1] One missing value is passed over.
   *[other] { $count } missing values are passed over.
  }
groups-all = All
statistic = { $statistic ->
    [mean] mean
    [median] median
    [sum] total
    [min] least value
    [max] greatest value
    [sd] standard deviation
    [se] standard error
    [q1] first quartile
    [q3] third quartile
   *[count] number of values
  }
statistic-of = { $statistic } of { $name }
statistic-heading = { $name }, { $statistic }
summarize-method = { GIVEN($by) ->
    [yes] The rows were grouped by { $by }, and each of the groups ({ $count }) was replaced by its { $statistics }.
   *[no] The rows were replaced by their { $statistics }.
  }
summarize-title = { GIVEN($by) ->
    [yes] The { $statistics }, by { $by }.
   *[no] The { $statistics }.
  }
pivot-method = { GIVEN($statistic) ->
    [yes] The table was made wide, with a row for each { $index } ({ $rows }) and a column for each { $columns } ({ $count }). A cell holds the { $statistic } of { $values }.
   *[no] The table was made wide, with a row for each { $index } ({ $rows }) and a column for each { $columns } ({ $count }). A cell holds { $values }.
  }
pivot-title = { GIVEN($statistic) ->
    [yes] The { $statistic } of { $values }, by { $index } and { $columns }.
   *[no] Values of { $values }, by { $index } and { $columns }.
  }
pivot-absent = { GIVEN($filled) ->
    [yes] No row gives { $count } of the { $total } cells of the wide table, so they were set to { GENERAL($fill) }.
   *[no] No row gives { $count } of the { $total } cells of the wide table, so they are missing.
  }
unpivot-method = The table was made long, with a row for each individual and each variable ({ $count }), named by { $columns } and with its value in { $values }.
crosstab-method = { GIVEN($weights) ->
    [yes] The totals of { $weights } were tabulated by { $rows } and { $columns }.
   *[no] The rows were counted by { $rows } and { $columns }.
  }
crosstab-title = { $table ->
    [row_percent] Counts by { $rows } and { $columns }, in percent of each row.
    [column_percent] Counts by { $rows } and { $columns }, in percent of each column.
   *[values] Counts by { $rows } and { $columns }.
  }
transform-method = { $method ->
    [log1p] Each value x was replaced by the natural logarithm of 1 + x.
    [log2] Each value x was replaced by the base-2 logarithm of { $x }.
    [sqrt] Each value was replaced by its square root.
    [center] Each variable was centred on its mean.
    [standardize] Each variable was centred and divided by its standard deviation (divisor n − 1).
    [pareto] Each variable was centred and divided by the square root of its standard deviation (Pareto scaling, divisor n − 1).
    [clr] Each value x was replaced by its centred log-ratio: the natural logarithm of { $x }, minus the mean of those in its row.
    [snv] Each row was centred and divided by its own standard deviation (standard normal variate, divisor p − 1).
    [savgol] { GIVEN($derivative) ->
        [yes] Each row was passed through a Savitzky–Golay filter with a window of { GENERAL($window) } variables and polynomials of order { $order }, taking the derivative of order { $derivative }.
       *[no] Each row was passed through a Savitzky–Golay filter with a window of { GENERAL($window) } variables and polynomials of order { $order }.
      }
   *[diff] Each row was replaced by its difference from the row before, and the first left out.
  }
savgol-out-of-order = The variables are named by numbers that are not in order, so savgol mixes values that are not neighbours. Put the columns in order, in the file or with `select`.
x-with-offset = { GIVEN($offset) ->
    [yes] x { $sign } { GENERAL($offset) }
   *[no] x
  }
features-too-few = { $count ->
    [1] { $top } variables were asked for, but there are only { $count } that varies.
   *[other] { $top } variables were asked for, but there are only { $count } that vary.
  }
features-method = Of { $total ->
    [1] { $total } variable
   *[other] { $total } variables
  }, the analysis kept the { $count } with the highest { $method ->
    [dispersion] dispersion (variance, with divisor n − 1, over mean)
    [variance] variance
    [binned] normalised dispersion (the logarithm of variance over mean, standardised within 20 bins of mean, as in scanpy)
   *[vst] standardised variance (the vst method: a loess fit of log variance on log mean, with degree 2 and span 0.3, and standardised values capped at √n)
  }.
features-unlogged = That score was computed on the values before their logarithm.
features-mean-above = log(1 + mean) over { GENERAL($value) }
features-mean-below = log(1 + mean) under { GENERAL($value) }
features-score-above = a score over { GENERAL($value) }
features-limits = Only variables with { $conditions } could be chosen.
features-as-read = That score was computed on the values as they were read.
vst-not-counts = The vst method is meant for raw counts, and these values are not whole numbers. Read the counts, from a `layer` if the file has one, or use `method: variance`.
vst-shared-means = Too many variables share a mean for one loess curve, so the vst trend was fitted to the commonest means apart from the others.


## The PCA

solver = { $solver ->
    [svd] singular value decomposition
    [gram] eigenvectors of the Gram matrix
    [dual] eigenvectors of the rows' Gram matrix
    [lanczos] Lanczos iteration
   *[bidiagonal] Lanczos bidiagonalisation
  }
pca-constant = { $count ->
    [1] The PCA leaves out { $count } constant variable: { $names }.
   *[other] The PCA leaves out { $count } constant variables: { $names }.
  }
pca-undoes-pareto = The PCA scales every variable to unit variance, which undoes the Pareto scaling. Remove `scale: true` to keep that.
pca-rank = The data have rank { $rank }: there is no variance left for { $axes }, and the loadings there are arbitrary. Lower `components` to { $rank }.
pca-method = A principal component analysis of { $rows ->
    [1] { $rows } individual
   *[other] { $rows } individuals
  } and { $columns ->
    [1] { $columns } variable
   *[other] { $columns } variables
  }{ $constant ->
    [0] {""}
    [1] {" "}(leaving out { $constant } constant one)
   *[other] {" "}(leaving out { $constant } constant ones)
  }, centred { GIVEN($scaled) ->
    [yes] and scaled to unit variance
   *[no] but not scaled
  }{ GIVEN($weights) ->
    [yes] {" "}and with rows weighted by { $weights }
   *[no] {""}
  }, was computed by { $solver }, with divisor { $divisor } for variances.
pca-kept = It kept { $count ->
    [1] { $count } component
   *[other] { $count } components
  }, with { FIXED($percent, 1) }% of the { GIVEN($inertia) ->
    [yes] inertia
   *[no] variance
  }.
pca-oriented = { $name } loads positively on { $axis }
pca-signs = Each axis points so that { $sign ->
    [largest] its largest loading is positive
   *[sum] its loadings have a positive sum
  }{ GIVEN($oriented) ->
    [yes] , except where needed so that { $oriented }
   *[no] {""}
  }.
tied-axes = The eigenvalues of { $pairs } are equal or nearly so. Such axes are not defined one by one: read the plane that they span, not each direction in it.
axis-title = { GIVEN($tiny) ->
    [yes] { $axis } ({ SIGNIFICANT($percent, 1) }%)
   *[no] { $axis } ({ FIXED($percent, 1) }%)
  }
project-note = In projecting '{ $name }': { UNCAPITALIZED($note) }
project-method = { $count ->
    [1] The { $count } row of '{ $name }' was projected on the axes, using the variables, centres and scales of the fit.
   *[other] The { $count } rows of '{ $name }' were projected on the axes, using the variables, centres and scales of the fit.
  }
reconstruct-method = { $count ->
    [1] The data were reconstructed from { $count } component.
   *[other] The data were reconstructed from { $count } components.
  }
power-method = The power method with deflation was run for { $count ->
    [1] { $count } component
   *[other] { $count } components
  }, with { $iterations ->
    [1] { $iterations } iteration
   *[other] { $iterations } iterations
  } each from a random start (seed { $seed }).
rotate-unsettled = The varimax rotation had not settled when it stopped: many rotations of these components are about equally simple. Lower `components`.
rotate-method = The first { $count ->
    [1] { $count } component
   *[other] { $count } components
  } ({ FIXED($percent, 1) }% of the variance) were rotated by varimax, { GIVEN($normalize) ->
    [yes] with
   *[no] without
  } Kaiser's normalisation, and ordered by variance.


## Categories and counts

analysis-signs = On each axis, the column that contributes most lies on the positive side.
ca-method = A correspondence analysis of { $rows } rows and { $columns } columns, with a total of { GROUPED($total) }, was computed by { $solver }.
ca-supplementary = The supplementary columns ({ $names }) were placed by their profiles, and took no part in the fit.
ca-empty-columns = Left out for a total of zero, { $count } of { $total } columns: { $names }.
ca-not-counts = The values are not whole counts. The axes do not depend on their unit, but any test of independence would, so none is made.
the-counts = the { GROUPED($total) } things that were counted
mixed-method = { $kind ->
    [mca] A multiple correspondence analysis of { $rows } individuals and { $questions } columns of categories, with { $levels } levels, was computed from their indicators by { $solver }.
    [famd] A factor analysis of mixed data on { $rows } individuals was computed by { $solver }. Its numeric columns ({ $numbers }) were standardised with divisor n, and its columns of categories ({ $questions }) became indicators of { $levels } levels, scaled as in a multiple correspondence analysis.
   *[mfa] A multiple factor analysis of { $rows } individuals was computed by { $solver }. Its numeric columns ({ $numbers }) were standardised with divisor n{ $questions ->
        [0] {""}
       *[other] , and its columns of categories ({ $questions }) became indicators of { $levels } levels
      }. Each group was then weighted by the inverse of its own first eigenvalue.
  }
columns-left-out = { $reason ->
    [identifier] Left out of the analysis for naming individuals, not groups of them: { $names }.
    [constant] Left out of the analysis for having one value in all rows, or in all but a few: { $names }.
   *[other] These columns take no part in the analysis, since they hold identifiers, dates or measurements: { $names }.
  }
levels-gaps = A missing answer is a level of its own, in { $names }.
levels-gaps-method = A missing answer counted as a level, in { $names }.
levels-rare = { $count ->
    [1] One rare level takes no part in the fit, since it could make an axis alone: { $names }.
   *[other] { $count } rare levels take no part in the fit, since each could make an axis alone: { $names }.
  }
levels-rare-method = Rare levels ({ $count }) were left out of the fit, and their rows kept, as in a specific multiple correspondence analysis.
levels-alphabetical = The line joins the levels of { $name } in the order of the alphabet. If theirs is another, give it with `recode` in a `derive` step.
levels-unknown = The fit did not have these levels, so they count for nothing: { $names }.
ca-verdict = Rows and columns are linked (χ² = { SIGNIFICANT($chi2, 4) } on { $df ->
    [1] { $df } degree
   *[other] { $df } degrees
  } of freedom, { GIVEN($tiny) ->
    [yes] p < 0.001
   *[no] p = { SIGNIFICANT($p, 2) }
  }; Cramér's V = { FIXED($v, 2) }).
ca-verdict-none = No axis stands out from chance: { $axis } carries { SHARE($percent) }% of the inertia, and tables with the same margins and no link between rows and columns can give an axis as strong. The counts give no ground for interpreting any axis.
ca-verdict-untested = The values are not counts, so no axis can be tested against chance. { GIVEN($axes) ->
    [yes] Above the mean inertia of an axis: { $axes }, with { SHARE($percent) }% of the total.
   *[no] All axes have about the same inertia.
  }
ca-end = { $rows ->
    [1] { $names } leans to { $columns }
   *[other] { $names } lean to { $columns }
  }
ca-contrast = { $axis } contrasts two kinds of profile. At its high end, { $high }. At its low end, { $low }.
ca-attraction = The strongest attraction along it is between { $row } and { BRIEF($column) }, with { GROUPED($count) } where independence would give { GROUPED($expected) }.
ca-trust = { GIVEN($passed) ->
    [yes] Its inertia is { GIVEN($far) ->
        [yes] over 100
       *[no] { SIGNIFICANT($times, 2) }
      } times what independence could give it.
   *[no] Independence could give it as much inertia, so all this may be chance.
  }
ca-close = It is too close in inertia to { $axes } to settle its direction: other counts could mix them.
mca-contrast = { $axis } contrasts two sets of answers that go together. At its high end lie { $high }. At its low end lie { $low }.
mca-one-end = { $axis } sets apart those who gave answers that go together: { $names }, at its { GIVEN($rises) ->
    [yes] high
   *[no] low
  } end.
mca-questions = It is tied most closely to { $questions }.
mca-question = { BRIEF($name) } (η² = { FIXED($value, 2) })
mca-adjusted = Raw shares are always small in this analysis. Counting only the links between different columns, as Greenacre does, the share of { $axes } is { SHARE($percent) }%.
mfa-groups = { GIVEN($weak) ->
    [yes] It is a main direction of { $strong }, and less so of { $weak }.
   *[no] It is a main direction of every group: { $strong }.
  }
mfa-no-group = It is a main direction of no group, and closest to { $group }.
mfa-group = { BRIEF($name) } ({ FIXED($value, 2) })
separate-blocks = Its inertia is 1, so it only parts blocks of the table that have nothing in common. Each is better analysed on its own.
horseshoe = The map of { $first } and { $second } is a horseshoe: { $second } only bends { $first }, and sets its two ends against its middle. Read the two as one gradient.


## Warnings from `diagnose`

diagnose-units = If its units are the cause, set `scale: true`.
diagnose-shares = For shares of a whole, consider the clr transform.
diagnose-transposed = The table may be transposed: { GIVEN($example) ->
    [yes] its rows are named as things that get measured, such as { $example }
   *[no] its rows differ in size by orders of magnitude while its columns are alike
  }. This analysis compares the rows. To compare the columns ({ $columns }), read it with the option transpose: true, as in the spec from: reportgen init DATA --set transpose=true
diagnose-twin = { $copy } repeats { $name }
diagnose-twins = { $count ->
    [1] { $count } variable is a duplicate
   *[other] { $count } variables are duplicates
  }, up to units and sign: { $pairs }. What is measured twice weighs twice on the axes. Remove the copies with `select: {"{"}drop: …{"}"}`.
diagnose-constant-sum = Every row sums to about { SIGNIFICANT($total, 3) }. One variable can then rise only if others fall, which creates negative correlations and leaves one axis empty.
diagnose-one-variable = One variable, { $name }, makes { FIXED($percent, 0) }% of { $axis }. That axis is little more than this variable.
diagnose-one-row = One row, { $name }, makes { FIXED($percent, 0) }% of { $axis }. No other row weighs as much on that axis: check it for errors.
diagnose-library-size = { $axis } follows library size, the total count of a row (r = { FIXED($r, 2) }). It may show how deeply each was sequenced rather than how they differ. Leave out the shallowest with `select: {"{"}min_row_total: …{"}"}`.


## Rows that are not independent

the-subjects = { GIVEN($time) ->
    [yes] the { $count } series
   *[no] the { $count } subjects
  }
the-runs = { $count } runs of consecutive rows
dependence-allowance = { GIVEN($time) ->
    [yes] That allows for the rows' order in time: unrelated series often drift together.
   *[no] That allows for the rows being repeated measurements of { $subjects }.
  }
the-file = the file
dependence-series = { GIVEN($subject) ->
    [yes] The rows form { $count } time series, by { BRIEF($subject) } and in the order of { BRIEF($order) }.
   *[no] The rows form a time series, in the order of { BRIEF($order) }.
  }
dependence-subjects = The rows are repeated measurements of { $count } subjects (column { BRIEF($subject) }).
dependence-allowed = The tests allow for that, since such rows are not independent.
the-index = the index


## Associations

obstacle = { $reason ->
    [few] fewer than three values
    [single] a single value
   *[distinct] a different value in most rows
  }
cramers-v = Cramér's V
associations-ambiguous-dates = The dates of { $names } cannot be tested for a drift in time, since day and month could be either way round. Set `day_first` under `data`.
associations-untested = Not tested against the components, for having { $obstacle }: { $names }.
associations-circular = The scores and the groups of { $names } were made one from the other, so their p-values against the components would be small even on noise. Remove them from `annotations`.
confounded-warning = Some groupings are so confounded that their effects cannot be told apart: { $pairs }. If that is by design, list only one of each pair under `annotations`.
confounded-note = Some annotations are confounded: { $pairs }. A component that follows one of a pair may owe that to the other.
confounded-checked = Of { $total } annotations, the { $count } that explain most variance were checked for confounding.
confounded-pair = { $first } with { $second } ({ $measure } = { FIXED($strength, 2) })
associations-test = { $type ->
    [number] { GIVEN($usual) ->
        [yes] numeric ones by Pearson's correlation (t test)
       *[no] numeric ones by Pearson's correlation
      }
    [date] { GIVEN($usual) ->
        [yes] dates by Pearson's correlation with elapsed time (t test)
       *[no] dates by Pearson's correlation with elapsed time
      }
   *[category] { GIVEN($usual) ->
        [yes] categorical ones by the between-group share of variance η² (F test)
       *[no] categorical ones by the between-group share of variance η²
      }
  }
associations-method = Annotations were tested against each component, { $tests }, leaving out rows where the annotation was missing; the { $count } p-values were adjusted together by the Benjamini–Hochberg method.
associations-dependent-test = { $method ->
    [between] For { $names }, the test was an F test on the subjects' mean scores.
    [within] For { $names }, the test was a repeated-measures F test of the effect within each subject, with Greenhouse and Geisser's degrees of freedom.
    [waves] For { $names }, the test was by generalised least squares, allowing for the autocorrelation of the scores and for differences between any subjects.
   *[rows] For { $names }, the test was the usual F test.
  }
associations-adjusted-apart = The p-values of { $name } were adjusted apart from the rest.
has-obstacle = { $name } has { $obstacle }
associations-none-testable = No annotation can be tested against the components: { $reasons }.
associations-none = The data have no annotation to test against the components.
associations-link = { $name } on { $axis } ({ FIXED($share, 2) })
associations-caption = The share of each component's variance that each annotation explains (r² or η²).
associations-alt = { GIVEN($links) ->
    [yes] A heat map. The strongest links are { $links }.
   *[no] A heat map in which no link is significant.
  }
associations-stars = A star marks an adjusted p-value under { GENERAL($level) }.


## How many components, and how stable

noise-method = { $basis ->
    [percentile] 95th percentile of { $shuffles } permutations of each column, seed { $seed }
   *[law] 99th percentile of the Tracy–Widom law for independent variables, { GIVEN($shuffles) ->
        [yes] raised where needed to allow for { $shuffles } permutations of each column, seed { $seed }
       *[no] raised for unusually long rows, in place of permutations
      }
  }
ca-noise-method = { $basis ->
    [draws] 95th percentile of { $draws } tables drawn under independence with the same margins, seed { $seed }
    [law] 99th percentile of the Tracy–Widom law under independence with the same margins, raised for small counts
   *[none] with the mean eigenvalue as its threshold, since the values are not counts
  }
component-tests-method = The number of components was assessed by parallel analysis ({ $basis }{ GIVEN($gain) ->
    [yes] ; multiplied by { FIXED($gain, 3) } to allow for the imputed values
   *[no] {""}
  }), the broken stick, the mean eigenvalue, the elbow of the scree plot, and Gavish and Donoho's hard threshold.
component-tests-dependent = Since the rows were not independent, the thresholds of parallel analysis were raised to the 95th percentile over simulated tables of unrelated variables whose rows depended on each other in the same way.
rule-answer = { GIVEN($or_more) ->
    [yes] { $count } or more
   *[no] { $count }
  }
rule-name = { $rule ->
    [parallel] Parallel analysis
    [broken_stick] Broken stick
    [mean] Mean eigenvalue
    [elbow] Elbow
   *[gavish_donoho] Gavish–Donoho
  }
rule-and-answer = { $rule }: { $answer }
rules-caption = How many components to keep, by five rules.
heading-rule = Rule
heading-components = Components
variance-percent = Variance (%)
heading-criterion = Keeps the eigenvalues that
rule-criterion = { $rule ->
    [parallel] exceed those of unrelated variables
    [broken_stick] exceed a random division of the variance
    [mean] exceed the average
    [elbow] come before the bend of the scree plot
   *[gavish_donoho] improve an estimate of the data without noise
  }
rules-note = Only parallel analysis is a test. The mean and the elbow find axes in noise.
scree-rules = A rule keeps the leading bars that top its line; the key gives their number.
scree-pale-bars = Parallel analysis drops the pale bars.
scree-above = Above the scale: { $rules }.
scree-alt = Bars for { GENERAL($count) } components, led by { $leading }. Together they carry { FIXED($percent, 1) }%.
scree-caption = { GIVEN($inertia) ->
    [yes] The share of the total inertia that each axis carries.
   *[no] The share of the total variance that each component carries.
  }
inertia-percent = Inertia (%)
scree-alt-rule = { $answer }.
the-rows = the rows
bootstrap-method = Stability was assessed by refitting the { $analysis } on { $resamples } bootstrap resamples of { $drawn } (seed { $seed }); an axis was called stable if 95% of refits left it within { FIXED($angle, 0) }° of its direction{ GIVEN($level) ->
    [yes] , and { GENERAL($level) }% percentile intervals were taken for the leading stable axes, after matching each refit's order and signs to the original, and corrected for bias by dividing them by the squared ratio of the resamples' mean to the estimate
   *[no] {""}
  }.
bootstrap-few-runs = With so few runs to resample, an axis also had to stand out from noise.
bootstrap-imputed = In those refits, imputed values were replaced by their variable's mean.
no-interval = { $reason ->
    [unstable] No interval is given for { $axes }, because the direction is unstable.
    [like-noise] No interval is given for { $axes }, because unrelated series could look as steady, so stability is not established.
    [too-few-units] No interval is given for { $axes }, because there are too few subjects or runs of rows to resample.
    [too-few-rows] No interval is given for { $axes }, because there are too few rows.
    [filled-gaps] No interval is given for { $axes }, because over 5% of the values were filled in, not measured.
   *[not-leading] No interval is given for { $axes }, because an earlier axis has none.
  }
stability-share = { GIVEN($level) ->
    [yes] Share, with { GENERAL($level) }% interval
   *[no] Share
  }
stability-caption = Stability of the axes over { $resamples } resamples of { $drawn }.
stability-alt = Stable axes: { GIVEN($stable) ->
    [yes] { $stable }
   *[no] none
  }. Unstable axes: { GIVEN($unstable) ->
    [yes] { $unstable }
   *[no] none
  }.
stability-note = A bar covers 95% of resamples, and the axis is stable if it stops short of the dashed line.
loading-intervals-caption = Loadings on { $axes }, with { GENERAL($level) }% bootstrap intervals.
loadings-alt = Largest loadings on { $axis }: { $loadings }.
loading-intervals-note = A hollow dot's interval includes zero.


## Clusters

clusters-weak = The { $count } clusters are weakly separated (mean silhouette { FIXED($silhouette, 2) }): they may be slices of a single cloud.
clusters-method = Individuals were grouped by { GIVEN($ward) ->
    [yes] Ward's method
   *[no] k-means, started from Ward's clusters,
  } on Euclidean distances between their scores on { $components ->
    [1] { $components } component
   *[other] { $components } components
  }, into { $count } clusters{ GIVEN($most) ->
    [yes] , a number chosen from 2 to { $most } by the mean silhouette and the gaps in Ward's tree
   *[no] {""}
  }.
clusters-mostly-level = { BRIEF($name) } { BRIEF($level) } ({ FIXED($percent, 0) }%)
rows = { $count ->
    [1] { $count } row
   *[other] { $count } rows
  }
name-and-count = { $name } ({ $count })
cluster-profiles-key = Mean (sd)
cluster-profiles-caption = The clusters' means, in standard deviations from the overall mean.
cluster-profiles-alt = A heat map. Furthest from the mean in { $cluster }: { $means }.
dendrogram-caption = Ward's tree of the { GIVEN($ward) ->
    [yes] individuals
   *[no] k-means clusters
  }, on { $components ->
    [1] { $components } component
   *[other] { $components } components
  }.
dendrogram-alt = A dendrogram of { $count } clusters, of these sizes: { $sizes }.
dendrogram-cut = The dashed line cuts it into { $count } clusters.
dendrogram-top = Only the top { $count } branches are drawn.
cluster-size = { $count ->
    [1] { $count } individual
   *[other] { $count } individuals
  }{ GIVEN($measured) ->
    [yes] , silhouette { SIGNED($silhouette) }
   *[no] {""}
  }
cluster-marks = { $mark ->
    [high] { GIVEN($shares) ->
        [yes] More often { $names }.
       *[no] High in { $names }.
      }
    [low] { GIVEN($shares) ->
        [yes] Less often { $names }.
       *[no] Low in { $names }.
      }
   *[mostly] Mostly { $names }.
  }
cluster-member = { $count ->
    [1] Its member: { $names }.
   *[other] Most typical: { $names }.
  }
cluster-label = { $cluster }:{ $name }
cluster-share = { BRIEF($name) } { BRIEF($level) } ({ FIXED($percent, 0) }%, against { FIXED($overall, 0) }% overall)
cluster-more-often = More often { $levels }.
cluster-mean = { BRIEF($name) } ({ SIGNIFICANT($mean, 3) }, against { SIGNIFICANT($overall, 3) } overall)
cluster-supplementary = It also differs in its mean { $means }.
cluster-profiles-limit = Colours stop at 3.


## Outliers

outliers-misfit = The limits of T² and Q do not fit these data: { $count } of { $total } rows ({ FIXED($percent, 0) }%) lie beyond one, where about { SIGNIFICANT($chance, 2) }% should. The data may be skewed or hold several groups, so passing a limit does not make a row an outlier.
outliers-constant-moved = { $count ->
    [1] A variable that was constant in the fit changes in { $count } new row. Such a row is flagged whatever its T² and Q. In row { $name }, { $changes }.
   *[other] A variable that was constant in the fit changes in { $count } new rows. Such a row is flagged whatever its T² and Q. In row { $name }, { $changes }.
  }
outliers-tally = { $set ->
    [fitted] { $total ->
        [1] { $count } of { $total } fitted row
       *[other] { $count } of { $total } fitted rows
      }
   *[new] { $total ->
        [1] { $count } of { $total } new row
       *[other] { $count } of { $total } new rows
      }
  }
outlier-cause = { GIVEN($high) ->
    [yes] { BRIEF($name) } high ({ FIXED($percent, 0) }%)
   *[no] { BRIEF($name) } low ({ FIXED($percent, 0) }%)
  }
outlier-beyond = { $limit ->
    [neither] neither
    [t2] T²
    [q] Q
    [both] both
   *[constant] constant
  }
outlier-set = { GIVEN($new) ->
    [yes] new
   *[no] fitted
  }
outlier-constant-change = { BRIEF($name) } is { GENERAL($value) } (always { GENERAL($usual) } in the fit)
outliers-weighted = The limits of T² and Q assume rows of equal weight. For this weighted PCA they are only a guide.
outliers-unchecked = The new rows lack { $names }, which did not vary in the fit, so a change there cannot be seen.
outliers-exact = { $count ->
    [1] The model of { $count } component holds all the variance, so every fitted row has a Q of zero, and only T² tests them.
   *[other] The model of { $count } components holds all the variance, so every fitted row has a Q of zero, and only T² tests them.
  }
outliers-misfit-remedy = Take logarithms first, or fit a single group.
outliers-held-out = Rows were held out as { $units }.
outliers-method = Hotelling's T² and the squared residual Q were computed on { $count ->
    [1] { $count } component
   *[other] { $count } components
  }, with { GENERAL($level) }% limits from the beta distribution and from a chi-square matched to the mean and variance of Q{ GIVEN($gross) ->
    [yes] , leaving out { $gross ->
        [1] { $gross } row
       *[other] { $gross } rows
      } whose cube root of Q lay over six robust standard deviations above the median
   *[no] {""}
  }{ GIVEN($new) ->
    [yes] ; for new rows, from the F distribution and from that limit of Q, widened by as much as Q rose for rows held out of the fit
   *[no] {""}
  }.
outliers-found = { GIVEN($misfit) ->
    [yes] In all, { $tally } lay beyond a limit; this test removed none, and its limits did not fit the data.
   *[no] In all, { $tally } lay beyond a limit; this test removed none.
  }
outliers-chance = { GIVEN($misfit) ->
    [yes] Beyond a limit: { $tally }. Chance alone flags about { SIGNIFICANT($chance, 2) }%, so the limits do not fit.
   *[no] Beyond a limit: { $tally }. Chance alone flags about { SIGNIFICANT($chance, 2) }%.
  }
outliers-none = No row lies beyond the { GENERAL($level) }% limits of T² and Q.
outliers-panel = { GIVEN($new) ->
    [yes] New rows
   *[no] Fitted rows
  }
outliers-key-within = within limits
outliers-key-flagged = flagged
outlier-table-heading = { $column ->
    [set] Set
    [t2] T²
    [q] Q
    [beyond] Beyond
    [ratio] × limit
   *[variables] Variables
  }
share-percent = Share (%)
outlier-curves = A high value is drawn above zero, and a low one below.
outliers-caption = Distance along the model's { $count ->
    [1] { $count } component
   *[other] { $count } components
  } (T²) against distance from it (Q){ GIVEN($colour) ->
    [yes] , coloured by { $colour }
   *[no] {""}
  }.
outliers-alt = T² against Q.
outliers-furthest = Furthest out: { $names }.
outliers-limits = Dashed lines are the { GENERAL($level) }% limits.
outliers-named = The { $count } furthest are named.
outlier-table-caption = { GIVEN($misfit) ->
    [yes] The rows furthest out. The { GENERAL($level) }% limits do not fit these data.
   *[no] Rows beyond the { GENERAL($level) }% limits.
  }
outlier-table-note = Percentages are shares of the statistic that is further beyond its limit.
outlier-high-and-low = High and low are against the mean for T², and against the model's prediction for Q.
outlier-largest = { $name } for { $row }
outlier-causes-caption = What sets these rows apart: each variable's share of T² or of Q.
outlier-causes-alt = { $style ->
    [bars] Bars for each row. The largest: { $largest }.
   *[curves] Curves for each row. The largest: { $largest }.
  }


## Interpretation

adjusted-p = { GIVEN($tiny) ->
    [yes] adjusted p < 0.001
   *[no] adjusted p = { SIGNIFICANT($p, 2) }
  }
axis-span = { $count ->
    [1] { $first }
    [2] { $first } and { $last }
   *[other] { $first } to { $last }
  }
verdict-predicted = Predicting the gaps, { FIXED($percent, 0) }% of the values, strengthens axes, so they are held to a higher level than usual.
verdict-too-small = The table is too small to tell any axis from noise.
verdict = { $count ->
    [1] One axis stands out from noise: { $axes }, with
   *[other] { $axes } stand out from noise, and carry
  } { SHARE($percent) }% of the { GIVEN($inertia) ->
    [yes] inertia
   *[no] variance
  }.
verdict-no-more-kept = No more were kept, so later axes may do so too.
verdict-weaker = With { $axes }, for which the evidence is weaker, the share is { SHARE($percent) }%.
verdict-described = The first { $count } are described here.
verdict-unclear = No axis stands out clearly from noise: { $axis } carries { SHARE($percent) }% of the { GIVEN($inertia) ->
    [yes] inertia
   *[no] variance
  }, which unrelated variables seldom give, but can. That is too little evidence to interpret it.
verdict-noise = No axis stands out from noise: { $axis } carries { SHARE($percent) }% of the { GIVEN($inertia) ->
    [yes] inertia
   *[no] variance
  }, and unrelated variables could give it { SHARE($noise) }%.
verdict-unscaled = The variables are not scaled, and { BRIEF($name) } holds most of their variance, which could hide a pattern among the others.
verdict-no-ground = The data give no ground for interpreting any axis.
axis-in-bold = {"*"}*{ $axis }** ({ SHARE($percent) }%)
axis-empty = { $axis } carries no variance, so its direction means nothing.
axis-contrasts = { GIVEN($summary) ->
    [yes] As a summary of these rows only, { $axis } contrasts { $high }, at its high end, with { $low }, at its low end.
   *[no] { $axis } contrasts { $high }, at its high end, with { $low }, at its low end.
  }
axis-level = { GIVEN($rises) ->
    [yes] { $axis } measures overall level: it rises with { $names }, which move together.
   *[no] { $axis } measures overall level: it falls with { $names }, which move together.
  }
axis-follows = { GIVEN($summary) ->
    [yes] As a summary of these rows only,{" "}
   *[no] {""}
  }{ $axis } { GIVEN($rises) ->
    [yes] rises
   *[no] falls
  } { $count ->
    [1] mainly with
   *[other] with
  } { $names }.
axis-variables = { GIVEN($total) ->
    [yes] { $total } variables led by{" "}
   *[no] {""}
  }{ $names } (r = { SIGNED($first) }{ GIVEN($differ) ->
    [yes] {" "}to { SIGNED($last) }
   *[no] {""}
  })
numbered-rows = { $count ->
    [1] row { $numbers }
   *[other] rows { $numbers }
  }
individuals = { $count ->
    [1] { $count } individual
   *[other] { $count } individuals
  }
axis-exceptions = It { GIVEN($most) ->
    [yes] rests on { $who } ({ FIXED($percent, 0) }% of its variance), so it marks
   *[no] leans on { $who } ({ FIXED($percent, 0) }% of its variance), so it may mark
  } { $count ->
    [1] an exception
   *[other] a small group
  } more than a trend.
axis-ends = { $count ->
    [1] Of the individuals, { $high } scores highest, and { $low } lowest.
   *[other] Of the individuals, { $high } score highest, and { $low } lowest.
  }
axis-trend = { GIVEN($rises) ->
    [yes] The score rises as { BRIEF($name) } increases (r = { SIGNED($r) }, { $p }).
   *[no] The score falls as { BRIEF($name) } increases (r = { SIGNED($r) }, { $p }).
  }
axis-groups = { GIVEN($high) ->
    [yes] { GIVEN($low) ->
        [yes] Grouping by { BRIEF($name) } explains { FIXED($percent, 0) }% of the axis ({ $p }), with { $high } at the high end, and { $low } at the low end.
       *[no] Grouping by { BRIEF($name) } explains { FIXED($percent, 0) }% of the axis ({ $p }), with { $high } at the high end.
      }
   *[no] { GIVEN($low) ->
        [yes] Grouping by { BRIEF($name) } explains { FIXED($percent, 0) }% of the axis ({ $p }), with { $low } at the low end.
       *[no] Grouping by { BRIEF($name) } explains { FIXED($percent, 0) }% of the axis ({ $p }).
      }
  }
axis-explained = { BRIEF($name) } ({ FIXED($percent, 0) }% explained)
axis-confounded = { $count ->
    [1] The axis also follows { $others }, which is confounded with { BRIEF($name) }.
   *[other] The axis also follows { $others }, which are confounded with { BRIEF($name) }.
  }
axis-clusters = { GIVEN($all) ->
    [yes] Of the clusters, { $high } lies highest and { $low } lowest.
   *[no] Of the clusters of more than one row, { $high } lies highest and { $low } lowest.
  }
quoted = “{ $text }”
axis-subjects = Differences between { $subjects } make { FIXED($percent, 0) }% of the axis.
axis-unproven = { GIVEN($subjects) ->
    [yes] It shares { FIXED($percent, 0) }% of its variance with { BRIEF($name) }, which could be chance among { $subjects }.
   *[no] It shares { FIXED($percent, 0) }% of its variance with { BRIEF($name) }, which could be chance in a series that wanders as this does.
  }
trust-above-noise = { $margin ->
    [wide] Its variance is well above the { SHARE($noise) }% that noise could reach.
    [fair] Its variance is above the { SHARE($noise) }% that noise could reach.
   *[narrow] Its variance is just above the { SHARE($noise) }% that noise could reach.
  }
trust-link = Noise could give as much variance, but not the link with { BRIEF($name) }.
trust-hint = It stands out from the later axes but not from noise, so take it as a hint.
trust-none = It does not stand out from noise, so all this may be chance.
trust-unscaled = The variables are not scaled, and { BRIEF($name) } holds most of their variance, so this axis may reflect little but its units.
trust-pattern = { GIVEN($time) ->
    [yes] Noise could give as much variance, but the pattern shows in quick changes too.
   *[no] Noise could give as much variance, but the pattern shows within subjects too.
  }
direction-few-independent = { $count ->
    [1] The rows may be worth as few as { $count } independent one, so other data could give another direction.
   *[other] The rows may be worth as few as { $count } independent ones, so other data could give another direction.
  }
direction-close = { $count ->
    [1] It is too close in variance to { $axes } for { $count } individual to settle its direction: another sample could mix them.
   *[other] It is too close in variance to { $axes } for { $count } individuals to settle its direction: another sample could mix them.
  }
direction-few-rows = With only { $count } individuals, another sample could give another direction.
direction-fragile = Another sample could give another direction.
direction-settled = No other axis is close enough in variance to be mixed up with it.
direction-unknown = Whether it is stable cannot be told from so short a stretch of time.
direction-unstable = { GIVEN($axes) ->
    [yes] It is unstable: one resample in twenty turns it by about { FIXED($angle, 0) }° or more, though { $axes } are stable taken together.
   *[no] It is unstable: one resample in twenty turns it by about { FIXED($angle, 0) }° or more, so read the details with caution.
  }
direction-stable = It is { GIVEN($firmly) ->
    [yes] stable
   *[no] only loosely stable
  }: 95% of resamples leave it within { FIXED($angle, 0) }°{ GIVEN($level) ->
    [yes] , and its share is { SIGNIFICANT($low, 3) }% to { SIGNIFICANT($high, 3) }% ({ GENERAL($level) }% interval)
   *[no] {""}
  }.
methods-of-branch = For '{ $name }', { UNCAPITALIZED($text) }
methods-software = The analysis was made with reportgen { $version }.
methods-survey = The data had { $rows } individuals and { $columns } columns.
methods-data = The data had { $rows ->
    [1] { $rows } individual
   *[other] { $rows } individuals
  }{ $columns ->
    [0] {""}
    [1] {" "}and { $columns } variable
   *[other] {" "}and { $columns } variables
  }.


## Figures and tables

part-shown = { $part ->
    [first-rows] The first { $shown } of { $total } rows are shown.
    [even-rows] Of { $total } rows, { $shown } are shown, at even steps.
    [top-rows] The { $shown } of { $total } rows with most inertia are shown.
    [top-columns] The { $shown } of { $total } columns with most inertia are shown.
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
key-rows = Rows
key-columns = Columns
key-group = Group
key-others = others
key-supplementary = supplementary
ca-map-reading = Rows that lie close have like profiles, and so do columns. The distance from a row to a column means nothing: they attract if they lie far out in the same direction.
columns-named = { GIVEN($drawn) ->
    [yes] Of { $total } columns, the { $drawn } that contribute most are drawn, and { $count } named.
   *[no] Of { $total } columns, the { $count } that contribute most are named.
  }
biplot-levels = { GIVEN($stretched) ->
    [yes] Each level lies in the direction of the individuals who have it.
   *[no] Each level lies at the mean of the individuals who have it.
  }
levels-caption = The levels on { $axes }, coloured by their column.
levels-alt = A map of levels. Furthest out on { $axis }: { $levels }.
levels-reading = Levels that lie far out in the same direction tend to belong to the same individuals.
levels-named = Of { $total } levels, the { $count } that contribute most are named.
levels-joined = Lines join ordered levels.
ties-caption = { $subject ->
    [groups] How closely each group is tied to { $axes }. At 1, an axis is the group's own first one.
    [mixed] How closely each column is tied to { $axes }: r² for numbers, and η² for categories.
   *[categories] How closely each column is tied to { $axes }: the share of the axis that lies between its levels (η²).
  }
ties-alt = Tied most closely to { $axis }: { $names }.
ties-named = The closest { $count } of { $total } are named.
partial-caption = The individuals on { $axes }, as each group sees them.
partial-alt = Lines from individuals such as { $names } to their positions for each group.
partial-reading = Each lies at the mean of its groups' positions, and long lines mean that the groups disagree.
partial-top = Lines are drawn for the { $count } on which they disagree most.
departures-caption = How far each count lies from independence, with rows and columns in the order of the first axis.
departures-key = Residual
departures-alt = A heat map. The count furthest above independence is that of { $row } and { $column }.
departures-reading = { GIVEN($tested) ->
    [yes] A positive residual means more than independence would give. Chance seldom gives one beyond ±2.
   *[no] A positive residual means more than independence would give.
  }
map-caption = { $subject ->
    [variables] Individuals and variables
    [levels] Individuals and levels
    [mixed] Individuals, numbers and levels
    [counts] Rows and columns
    [rows] The rows
   *[individuals] The individuals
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
chart-ambiguous-dates = The day and the month in '{ $name }' could be either way round. Set `day_first` under `data`.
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


## The tables of results, by step and table, or else by table alone

result-title = { $result ->
    [summary] Each variable's mean, spread and range.
    [quartiles] The quartiles of each variable.
    [levels] The number of rows in each category.
    [types] The role and type of each column.
    [variables] What is known of each variable.
    [groups] The size of each group.
    [associations-summary] How much of the variance each annotation explains.
    [associations-shares] The share of each component's variance that each annotation explains.
    [associations-correlations] Correlations of the annotations with the components.
    [associations-eta2] The share of each component's variance that lies between an annotation's groups (η²).
    [associations-p_values] Adjusted p-values of the links between annotations and components.
    [associations-raw_p_values] Unadjusted p-values of the links between annotations and components.
    [associations-centres] The mean scores of each category.
    [associations-v_tests] Each category's distance from the overall mean, in standard errors.
    [associations-confounding] How closely the annotations go together.
    [ca-variance] The inertia that each axis carries.
    [ca-scores] The coordinates of the rows.
    [ca-coordinates] The coordinates of the columns.
    [ca-supplementary] The coordinates of the supplementary columns.
    [ca-independence] The test of independence between rows and columns.
    [expected] The counts that independence would give.
    [residuals] Pearson's residuals: how far each count lies from independence.
    [mca-variance] The inertia that each axis carries, in raw and adjusted shares.
    [mca-coordinates] The coordinates of the levels.
    [categories] The mean scores of each level.
    [eta2] The share of each component's variance that lies between a column's levels (η²).
    [mfa-groups] How closely each group is tied to each component.
    [mfa-partial] The individuals' scores as each group sees them.
    [mfa-rv] How alike the groups see the individuals (RV coefficients).
    [bootstrap-axes] The stability of each component under resampling.
    [bootstrap-loading_midpoints] The middle of each loading's interval.
    [bootstrap-loading_margins] How far each loading's interval reaches on either side.
    [cluster-groups] The clusters, and what marks each.
    [cluster-markers] The variables that mark each cluster.
    [cluster-categories] The categories that are more or less common in each cluster.
    [cluster-supplementary] The supplementary variables that mark each cluster.
    [cluster-typical] The most typical rows of each cluster.
    [cluster-means] The mean of each variable in each cluster.
    [cluster-profiles] The clusters' means, in standard deviations from the overall mean.
    [cluster-v_tests] The clusters' means, in standard errors from the overall mean.
    [cluster-centres] The mean scores of each cluster.
    [cluster-silhouettes] The mean silhouette for each number of clusters.
    [component_tests-rules] How many components to keep, by five rules.
    [component_tests-thresholds] Each eigenvalue, and what each rule asks it to exceed.
    [diagnose-axes] The greatest contributions of one variable and of one individual to each component, in percent.
    [normalize-factors] The factor by which each row was divided.
    [outliers-individuals] Each row's distances from the model.
    [outliers-projected] Each new row's distances from the model.
    [outliers-limits] The limits of T² and Q.
    [outliers-flagged] The rows beyond a limit, furthest first.
    [outliers-t2_contributions] Each variable's share of each flagged row's T², in percent.
    [outliers-q_contributions] Each variable's share of each flagged row's Q, in percent.
    [variance] The variance that each component carries.
    [loadings] The loadings of the variables.
    [scores] The scores of the individuals.
    [coordinates] The coordinates of the variables.
    [correlations] Correlations of the variables with the components.
    [variable_cos2] How well each component represents each variable (cos²).
    [variable_contributions] The variables' contributions to each component, in percent.
    [individual_cos2] How well each component represents each individual (cos²).
    [individual_contributions] The individuals' contributions to each component, in percent.
    [standardized] The values as the analysis saw them, centred and perhaps scaled.
    [power_method-summary] The power method after its last iteration.
    [power_method-iterations] Each iteration of the power method.
    [power_method-comparison] The angle that each method reaches with the same work.
    [project-scores] The scores of the new rows.
    [project-cos2] How well each component represents each new row (cos²).
    [reconstruct-values] The reconstructed values.
    [reconstruct-standardized] The reconstructed values, on the scale of the analysis.
    [reconstruct-errors] The error of the reconstruction, by number of components.
    [rotate-rotation] The rotation of the components.
    [variable_features-ranking] The chosen variables, best first.
   *[other] {""}
  }
result-heading = { $name ->
    [type] Type
    [rows] Rows
    [percent] Share (%)
    [component] Component
    [components] Components
    [share] Share
    [p_value] p-value
    [measure] Measure
    [strength] Strength
    [confounded] Confounded
    [count] Count
    [eigenvalue] Eigenvalue
    [low] Low
    [high] High
    [percent_low] Low (%)
    [percent_high] High (%)
    [angle] Angle (°)
    [span_angle] Angle of the span (°)
    [stable] Stable
    [withheld] Interval withheld
    [silhouette] Silhouette
    [mostly] Mostly
    [v_test] v-test
    [mean] Mean
    [overall] Overall
    [cluster] Cluster
    [distance] Distance
    [cumulative] Cumulative (%)
    [at_least] Or more
    [parallel] Parallel analysis
    [broken_stick] Broken stick
    [elbow] Elbow
    [gavish_donoho] Gavish–Donoho
    [variable] Variable
    [variables] Variables
    [individual] Individual
    [factor] Factor
    [t2] T²
    [q] Q
    [t2_ratio] T² over its limit
    [q_ratio] Q over its limit
    [flagged] Flagged
    [beyond] Beyond
    [set] Set
    [ratio] Ratio
    [exact] Exact
    [rate] Rate
    [inherited] Inherited angle (°)
    [residual] Residual
    [converged] Converged
    [iteration] Iteration
    [decay] Decay
    [power] Power
    [subspace] Subspace
    [lanczos] Lanczos
    [sd] SD
    [min] Minimum
    [max] Maximum
    [missing] Missing
    [q1] First quartile
    [median] Median
    [q3] Third quartile
    [role] Role
    [first_values] First values
    [squared_error] Squared error
    [rmse] RMSE
    [variance] Variance
    [score] Score
    [benzecri] Benzécri (%)
    [greenacre] Greenacre (%)
    [total] Total
    [inertia] Inertia
    [chi2] χ²
    [df] Degrees of freedom
    [cramers_v] Cramér's V
    [loadings] loading
    [scores] score
    [coordinates] coordinate
    [correlations] correlation
    [variable_cos2] cos²
    [individual_cos2] cos²
    [cos2] cos²
    [variable_contributions] contribution (%)
    [individual_contributions] contribution (%)
    [shares] share
    [eta2] η²
    [p_values] adjusted p
    [raw_p_values] p
    [centres] centre
    [v_tests] v-test
    [means] mean
    [profiles] in SD
    [loading_midpoints] middle
    [loading_margins] margin
    [row_percent] % of row
    [column_percent] % of column
   *[other] {""}
  }
heading-of-result = { $name }, { $result }
table-title = { GIVEN($index) ->
    [yes] Values of { $columns }, by { $index }.
   *[no] Values of { $columns }.
  }
name-and-unit = { $name } ({ $unit })
brief = { BRIEF($name) }
joined = { JOIN($parts, $separator) }
pair-label = { $first }/{ $second }
trend-label = { $name } (trend)


## Verification

# Markdown.
identity = { $name ->
    [orthonormal] The loadings are orthonormal: { $formula }
    [eigenpairs] Each axis is an eigenvector of the covariance: { $formula }
    [covariance] The scores are uncorrelated, with the eigenvalues as variances
    [correlations] The correlations equal those measured between variables and scores
    [error] The error of a reconstruction is what the dropped eigenvalues predict
    [eigenvalues] A second solver ({ $solver }) finds the same eigenvalues
    [vectors] The eigenvectors of { $formula } are the singular vectors of { $matrix }
    [scores] The second solver's factors give the same scores: { $formula }
    [rows] Each row lies at the mean of the columns, weighted by its profile, over the root of the eigenvalue
    [columns] Each column lies at the mean of the rows, weighted by its profile, over the root of the eigenvalue
    [inertia] The inertia is χ² over the table's total
    [levels] Each level lies at the mean score of its rows
    [partial] Each row lies at the mean of its positions as the groups see it
    [balance] After weighting, each group's first eigenvalue is 1
   *[coordinates] They give the same coordinates: { $formula }
  }
identities-limit = Residuals are relative, and pass below { SIGNIFICANT($limit, 1) }.
identities-not-compared = The vectors of { $axes } are not compared: they are not unique.
identities-one-solver = No second solver was run.
solvers-difference = The largest difference is { SIGNIFICANT($value, 2) }.
solvers-not-unique = The vectors of { $axes } are not unique, and need not agree.
singular-vector = Singular vector
eigenvector = Eigenvector
solvers-caption = Two routes to the loadings: { $first } against { $second }.
solvers-alt = Loadings from two solvers.
solvers-signs = Signs are matched.
checks-heading = # Checks
notices-heading = Notes on the data
callout-title = { $type ->
    [note] Note
    [tip] Tip
    [warning] Warning
   *[important] Important
  }
provenance-input = Input
provenance-parameter = Parameter
provenance-seed = Seed of
provenance-data = Data
provenance-command = To build it again from these files:
provenance-versions = Made with { $versions }.
provenance-heading = Provenance
provenance-folder = { $name } ({ $count } files together)
provenance-object = { $type }, as read
provenance-download = download


## The automatic report, in Markdown

automatic-gappy = Left out for being mostly gaps: { $names }.
automatic-gaps = { $method ->
    [drop] The few rows with a missing value were left out.
    [mean] Too many rows have a missing value to leave them out, so each gap was filled with its variable's mean. That weakens correlations.
   *[pca] Too many rows have a missing value to leave them out, so each gap was predicted from the rest of its row. That makes the first axes look somewhat stronger than they are.
  }
automatic-counts = The values were taken to be counts.
automatic-empty-rows = Rows with fewer than { $total } were left out as empty.
automatic-normalized = Each row was scaled to a total of { $total } and logged.
automatic-features = The variables that vary most were then kept.
automatic-spectra = The rows were taken to be curves, such as spectra.
automatic-strays = Kept as annotations, being by name no part of the curve: { $names }.
automatic-not-counts = The values do not look like raw counts, so they were neither normalised nor logged.
automatic-size = The analysis covers { $rows } individuals (rows) and { $columns } { GIVEN($several) ->
    [yes] variables, each centred
   *[no] variable, centred
  }{ GIVEN($scaled) ->
    [yes] {" "}and scaled to unit variance
   *[no] {""}
  }.
automatic-read-heading = # What was read
automatic-findings-heading = # Findings
automatic-components-heading = # The components
automatic-variables-heading = # The variables
automatic-methods-heading = # Methods and verification
automatic-variance-caption = The variance of each component.
automatic-loadings-caption = Loadings of the variables on the first components.
automatic-ranking-caption = The variables that vary most, after normalising and logging.
automatic-summary-caption = The variables, as they were read.
automatic-sorted-summary-caption = The variables as they were read, those that vary most first.
automatic-correlations-caption = Correlations between the variables that weigh most on the first axes.
automatic-components = Each component, or axis, is the weighted sum of the variables that varies most while being uncorrelated with those before it. The weights are its *loadings*.
automatic-outliers-heading = { GIVEN($misfit) ->
    [yes] # The most extreme individuals
   *[no] # Unusual individuals
  }
automatic-outliers = { GIVEN($misfit) ->
    [yes] T² is how far out an individual lies on the main axes, and Q how far it lies from them. Far more individuals exceed the usual limits than chance allows, so the limits do not fit these data and cannot single out outliers. The furthest are listed only as extremes. None was removed.
   *[no] T² is how far out an individual lies on the main axes, and Q how far it lies from them. By chance alone, about 1 in 100 exceeds each limit. None was removed.
  }
automatic-title = Principal component analysis


## The page

label = { $noun ->
    [Figure] Figure
    [Table] Table
    [Equation] Equation
    [Exercise] Exercise
    [Section] Section
   *[other] { $noun }
  }{ GIVEN($number) ->
    [yes] {"\u00A0"}{ $number }
   *[no] {""}
  }
solutions = Solutions
references = References
solution = Solution
footnotes = Footnotes
back-to-text = Back to the text
check-verdict = { GIVEN($passed) ->
    [yes] Passed
   *[no] Failed
  }
theme-contents = Contents
theme-solutions = Solutions
theme-logo = Logo
untitled = Report
theme-title-of-solutions = { $title } (solutions)
theme-checks-failed = { $failures } of { $checks } checks failed.
theme-student-name = Name
theme-student-date = Date
on-page = on page
index-title = Reports
index-verdict = { GIVEN($built) ->
    [yes] A check failed
   *[no] Not built
  }
# The page's script fills these in, so they can choose no variant.
script-download = Download { $label } as { $format }
script-download-unlabelled = Download this as { $format }
script-find = Find by name
script-find-label = Find a point by name
script-found = { $count } found
script-found-none = None found
script-found-among = { $count } found among the { $total } that this page names
script-found-none-among = None found among the { $total } that this page names
script-hide-solutions = Hide solutions
script-show-solutions = Show solutions
undated = n.d.
edition = { $ordinal } edition
et-al = { $names } et al.
year-and-letter = { $year }{ $letter }
