# The single-cell lecture on data that ship with reportgen, so that it builds offline.
extends: pbmc3k.yaml
title: Principal components of seven hundred blood cells
params: {genes: 400}
data: ../data/pbmc700
