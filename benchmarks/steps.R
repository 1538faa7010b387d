# Prints the least time, in seconds, of each call given, on the tables that steps.py wrote.
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])
suppressPackageStartupMessages({ library(FactoMineR); library(missMDA); library(Seurat) })
delayedAssign("table", read.csv("table.csv", stringsAsFactors = TRUE))
delayedAssign("values", table[!names(table) %in% c("kind", "weight")])
delayedAssign("gaps", read.csv("gaps.csv"))
delayedAssign("counts", CreateSeuratObject(as(Matrix::t(Matrix::readMM("counts.mtx")), "CsparseMatrix")))
delayedAssign("fit", PCA(cbind(values, kind = table$kind), ncp = 5, quali.sup = ncol(values) + 1, graph = FALSE))
for (text in arguments[-1]) {
  call <- str2lang(text)
  # Loading and fitting are not part of the call's time.
  invisible(mget(all.vars(call), globalenv(), ifnotfound = list(NULL)))
  times <- c()
  while (length(times) < 2 || (length(times) < 50 && sum(times) < 1)) {
    start <- Sys.time()
    eval(call)
    times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
  }
  cat(min(times), "\n")
}
