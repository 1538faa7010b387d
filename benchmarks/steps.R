# Prints the best of three times, in seconds, of one R function on the tables that steps.py wrote.
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])
suppressPackageStartupMessages({ library(FactoMineR); library(missMDA); library(Seurat) })
table <- read.csv("table.csv", stringsAsFactors = TRUE)
gaps <- read.csv("gaps.csv")
counts <- CreateSeuratObject(as(Matrix::t(Matrix::readMM("counts.mtx")), "CsparseMatrix"))
fit <- PCA(table, ncp = 5, quali.sup = ncol(table), graph = FALSE)
calls <- list(
  "missing pca" = function() imputePCA(gaps, ncp = 2),
  "variable_features vst" = function() FindVariableFeatures(counts, nfeatures = 10, verbose = FALSE),
  "associations" = function() dimdesc(fit, axes = 1:5),
  "rotate" = function() varimax(fit$var$coord, eps = 1e-10),
  "cluster" = function() HCPC(fit, nb.clust = 3, graph = FALSE),
  "project" = function() predict(fit, table)
)
for (name in names(calls)) {
  times <- replicate(3, { start <- Sys.time(); calls[[name]](); as.numeric(Sys.time() - start, units = "secs") })
  cat(name, min(times), sep = "\t"); cat("\n")
}
