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
left-out-descriptions = Left out of { $source }, what describes the variables: { $names }.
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
    [counter] { $name } (counts the rows)
   *[numbering] { $name } (numbers groups of rows)
  }
read-units-in-cells = Column '{ $name }' is not analysed, since cells such as '{ $cell }' are text. To make it a variable, move the unit to the header.
left-out-totals = Left out of { $source }, what summarises the other rows: { $names }.
format-text = delimited text
separator-name = { $name ->
    [tab] tab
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
left-out-units = Left out of { $source }, a row of units or remarks under the header: { $text }.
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
