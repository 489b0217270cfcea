# The benchmark's R runner. Each prepare function returns the output to compare, and the timed function `run`.

as_matrix <- function(rows) matrix(unlist(rows), length(rows))

prepare_mvnfast <- function(task) {
  expand_axis <- function(a) seq(a[[1]], a[[2]], length.out = a[[3]])
  points <- as.matrix(expand.grid(expand_axis(task$x), expand_axis(task$y)))
  distribution <- task$distribution
  components <- if (distribution$family == "mixture") distribution$components else list(distribution)
  means <- t(sapply(components, function(component) unlist(component$mean)))
  factors <- lapply(components, function(component) chol(solve(as_matrix(component$precision))))
  dof <- components[[1]]$dof
  weights <- unlist(distribution$weights)
  evaluate_density <- function(cores) {
    if (distribution$family == "mv-gaussian") {
      mvnfast::dmvn(points, means[1, ], factors[[1]], ncores = cores, isChol = TRUE)
    } else if (distribution$family == "mv-student-t") {
      mvnfast::dmvt(points, means[1, ], factors[[1]], dof, ncores = cores, isChol = TRUE)
    } else if (is.null(dof)) {
      mvnfast::dmixn(points, means, factors, weights, ncores = cores, isChol = TRUE)
    } else {
      mvnfast::dmixt(points, means, factors, dof, weights, ncores = cores, isChol = TRUE)
    }
  }
  list(
    output = evaluate_density(1)[seq(1, nrow(points), by = task$stride)],
    run = function(repetitions, thread_count) for (i in seq_len(repetitions)) evaluate_density(thread_count)
  )
}

prepare_bayesm <- function(task) {
  columns <- matrix(readBin(task$file, "double", file.size(task$file) / 8), ncol = task$columnCount)
  y <- columns[, -task$columnCount, drop = FALSE]
  model_prior <- task$model$prior
  alpha <- as.numeric(task$model$weights$alpha)
  prior <- list(
    ncomp = length(alpha), a = alpha, Mubar = t(as.numeric(model_prior$mean)), A = matrix(model_prior$beta),
    nu = model_prior$dof, V = solve(as_matrix(model_prior$scale))
  )
  # rnmixGibbs cannot start from given labels, so the output comes from rmixGibbs, the sweep that it calls.
  set.seed(1)
  state <- list(z = columns[, task$columnCount] + 1, p = alpha / sum(alpha))
  for (i in seq_len(task$warmupCount)) {
    state <- bayesm::rmixGibbs(y, prior$Mubar, prior$A, prior$nu, prior$V, alpha, state$p, state$z)
  }
  compute_posterior_mean <- function(k) {
    (model_prior$beta * prior$Mubar + colSums(y[state$z == k, , drop = FALSE])) / (model_prior$beta + sum(state$z == k))
  }
  list(
    output = c(sapply(seq_along(alpha), compute_posterior_mean)),
    run = function(repetitions, thread_count) {
      bayesm::rnmixGibbs(list(y = y), prior, list(R = repetitions, keep = repetitions, nprint = 0))
    }
  )
}

measure_milliseconds <- function(run) {
  sink(nullfile())
  on.exit(sink())
  start <- Sys.time()
  force(run)
  1000 * as.numeric(Sys.time() - start, units = "secs")
}

implementations <- list(mvnfast = prepare_mvnfast, bayesm = prepare_bayesm)
requests <- file("stdin", "r")
while (length(line <- readLines(requests, 1)) > 0) {
  request <- jsonlite::parse_json(line)
  if (is.null(request$task)) {
    RhpcBLASctl::blas_set_num_threads(request$threadCount)
    reply <- jsonlite::unbox(measure_milliseconds(workload$run(request$repetitions, request$threadCount)))
  } else {
    workload <- implementations[[request$implementation]](request$task)
    reply <- workload$output
  }
  cat(jsonlite::toJSON(reply, digits = NA), "\n")
  flush(stdout())
}
