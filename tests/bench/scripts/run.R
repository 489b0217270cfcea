# Runs the file `script` in each directory of the arguments, and writes what it prints to `output`.

options(warn = 2)
for (directory in commandArgs(trailingOnly = TRUE)) {
  setwd(directory)
  output <- tryCatch(
    capture.output(source("script", local = new.env(), encoding = "UTF-8")),
    error = function(error) c("FAILED", conditionMessage(error))
  )
  writeLines(output, "output")
}
