"""The parts of the block `chart`, in the order in which it uses them.

`options` declares it. `columns` finds what it names, `sides` places the rows along x, and `series`
shares them among colours and panels. `marks` makes what is drawn, with `intervals` and `trends`.
`drawing`, `words` and `download` give the figure, its caption and its numbers. `heat` does all of
this for a heat map. Only `options` loads without numpy.
"""
