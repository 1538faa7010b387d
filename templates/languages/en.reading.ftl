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
low-readings-no-limit = Where no limit was given, the least measured value stood for it.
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
