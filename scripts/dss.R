# DSS on files of Bismark's, the cases first: Rscript dss.R FOLDER FILE...
# Writes its regions, the strongest first, for each of several settings, and prints the seconds of the first.
suppressMessages(library(DSS))
arguments <- commandArgs(trailingOnly = TRUE)
files <- arguments[-1]
started <- Sys.time()
samples <- lapply(files, function(file) {
  rows <- read.table(file, colClasses = c("character", "integer", "NULL", "NULL", "integer", "integer"))
  data.frame(chr = rows[[1]], pos = rows[[2]], N = rows[[3]] + rows[[4]], X = rows[[3]])
})
is_case <- seq_along(files) <= length(files) / 2
tests <- DMLtest(makeBSseqData(samples, files), files[is_case], files[!is_case], smoothing = TRUE,
                 ncores = as.integer(system("nproc", intern = TRUE)))
settings <- expand.grid(p = c(1e-5, 1e-3, 1e-2, 0.05), delta = c(0, 0.1, 0.2))
for (i in seq_len(nrow(settings))) {
  found <- with(settings[i, ], callDMR(tests, delta = delta, p.threshold = p))
  if (i == 1) seconds <- as.numeric(Sys.time() - started, units = "secs")
  name <- with(settings[i, ], sprintf("p %g, delta %g.csv", p, delta))
  write.csv(data.frame(start = as.integer(found$start - 1), end = as.integer(found$end),
                       area = abs(as.numeric(found$areaStat)), difference = as.numeric(found$diff.Methy)),
            file.path(arguments[1], name))
}
cat("\n", seconds, "\n")
