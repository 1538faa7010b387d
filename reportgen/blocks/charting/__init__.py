"""The parts of the block `chart`, in the order in which it uses them.

`options` declares it. `content` gathers what it shows: `columns` finds what it names, `sides`
places the rows along x, `series` shares them among colours and panels, and `marks`, `intervals`
and `trends` compute. `layout`, `scaling` and `drawing` make the figure, `words` its caption, and
`download` its numbers. `heat` does all this for a heat map. Only `options` loads without numpy.
"""
