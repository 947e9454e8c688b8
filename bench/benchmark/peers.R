# Times the R peers for one problem, as peers.py does for Python's:
#   Rscript peers.R WORK FOLDER N P GIVEN IS_FRAME SECONDS LIBRARY
arguments <- commandArgs(trailingOnly = TRUE)
work <- arguments[1]
n <- as.integer(arguments[3])
p <- as.integer(arguments[4])
X <- matrix(readBin(file.path(arguments[2], "X"), "double", n * p), n, p, byrow = TRUE)
y <- readBin(file.path(arguments[2], "y"), "double", n)
options(warn = -1)
given <- as.numeric(arguments[5])
is_tuned <- is.na(given)

peer <- function(name, fit, describe = function(model) list()) {
  invisible(capture.output({
    first <- system.time(model <- fit())[["elapsed"]]
    times <- if (first > 5) first else c()  # warming up is nothing beside that
    while (sum(times) < as.numeric(arguments[7]) || (length(times) < 3 && sum(times) < 3)) {
      start <- Sys.time()
      model <- fit()
      times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
    }
  }))
  answer <- c(list(seconds = median(times)), describe(model))
  fields <- vapply(names(answer), function(key) {
    numbers <- paste(sprintf("%.17g", answer[[key]]), collapse = ",")
    sprintf(if (key %in% c("coef", "intercept", "rss", "labels", "weights")) '"%s":[%s]' else '"%s":%s', key, numbers)
  }, "")
  cat(sprintf('{"peer":"%s",%s}\n', name, paste(fields, collapse = ",")))
}

# At its default tolerance, and then at the loosest that gives what its tightest gives.
iterative_peer <- function(name, fit, describe, tolerances) {
  peer(name, function() fit(tolerances[1]), describe)
  slopes <- function(tolerance) describe(fit(tolerance))$coef
  final <- slopes(tail(tolerances, 1))
  tolerance <- Find(function(one) max(abs(slopes(one) - final)) <= 1e-6 * max(abs(final)), tolerances)
  peer(name, function() fit(tolerance), describe)
}

# `both` holds an intercept and slopes; or, for more than two classes, is a list of those.
linear <- function(both, ...) {
  both <- sapply(if (is.list(both)) both else list(both), as.numeric)
  list(intercept = both[1, ], coef = both[-1, ], ...)
}

with_glmnet <- function() {
  sd_y <- sqrt(mean((y - mean(y))^2))
  family <- if (!startsWith(work, "logistic")) "gaussian" else if (max(y) > 1) "multinomial" else "binomial"
  alpha <- switch(work, ridge = 0, logistic = 0, elastic_net = 0.5, 1)
  weights <- function() {
    if (work != "adaptive_lasso") return(rep(1, p))
    centred <- y - mean(y)
    pilot <- if (n >= 2 * p) solve(crossprod(X), crossprod(X, centred)) else crossprod(X, solve(tcrossprod(X) + n * diag(n), centred))
    1 / abs(drop(pilot))
  }
  # Our penalty for each unit of glmnet's.
  unit <- switch(work, ridge = n / sd_y, logistic = n / 2, logistic_lasso = n, 2 * n * alpha / mean(weights()))
  at <- function(path, lambda, ...) {
    found <- linear(coef(path, s = lambda, ...), lam = unit * lambda)
    if (work == "elastic_net") found$l2 <- n * (1 - alpha) * lambda / sd_y
    if (work == "adaptive_lasso") found$weights <- weights()
    found
  }
  fit <- function(how, ...) {
    how(X, y, family = family, alpha = alpha, penalty.factor = weights(), relax = work == "relaxed_lasso", ...)
  }
  if (is_tuned) {
    tune <- function(...) function() fit(glmnet::cv.glmnet, nfolds = 10, nlambda = if (work == "logistic") 40 else 100, ...)
    chosen <- function(model) at(model$glmnet.fit, model$lambda.min, gamma = 1)
    peer("glmnet", tune(), chosen)
    if (work == "logistic_lasso" && n > p) peer("glmnet on our range", tune(lambda.min.ratio = 0.01), chosen)
  } else if (work != "relaxed_lasso") {
    once <- function(tolerance) fit(glmnet::glmnet, lambda = given / unit, thresh = tolerance, maxit = 1e7)
    iterative_peer("glmnet", once, function(path) at(path, path$lambda), 10^-c(7, seq(10, 20, 2)))
  }
}

with_grpreg <- function() {
  fit <- function(how, ...) {
    penalty <- c(mcp = "grMCP", scad = "grSCAD")[[work]]
    how(X, y, group = seq_len(p), penalty = penalty, gamma = c(mcp = 3, scad = 3.7)[[work]], ...)
  }
  if (is_tuned) {
    peer("grpreg", function() fit(grpreg::cv.grpreg), function(model) linear(coef(model), lam = 2 * n * model$lambda.min))
  } else {
    top <- max(abs(crossprod(X, y - mean(y)))) / n  # a concave penalty's minimum is found by way of larger ones
    route <- exp(seq(log(top), log(given / (2 * n)), length.out = 2 + log(2 * n * top / given) / log(1 / 0.9)))
    peer("grpreg", function() fit(grpreg::grpreg, lambda = route))
  }
}

with_brglm2 <- function() {
  fit <- function() brglm2::brglmFit(cbind(1, X), y, family = binomial(), control = list(type = "AS_mean"))
  peer("brglm2", fit, function(model) linear(unname(model$coefficients)))
}

with_leaps <- function() {
  search <- switch(work, best_subset = "exhaustive", backward_bic = "backward", "forward")
  if (work != "forward" || !is_tuned) {
    fit <- function() {
      model <- leaps::regsubsets(X, y, nvmax = if (is_tuned) min(p, n - 1) else given, method = search, really.big = TRUE)
      if (p < n) coef(model, if (is_tuned) which.min(summary(model)$bic) else given)
      model
    }
    # Where p > n it first sets aside the columns that depend on earlier ones, and so searches other models.
    peer("leaps", fit, function(model) if (p < n) list(rss = model$ress[, 1]) else list())
  }
}

with_lars <- function() {
  type <- c(lasso = "lasso", lars = "lar", forward = "stepwise", stagewise = "forward.stagewise")[work]
  if (!is_tuned) {
    if (work == "forward") peer("lars", function() lars::lars(X, y, type, normalize = FALSE, max.steps = given, use.Gram = FALSE))
  } else {
    fit <- function() {
      tuned <- lars::cv.lars(X, y, K = 10, type = type, plot.it = FALSE, normalize = FALSE, use.Gram = p <= 500)
      lars::lars(X, y, type = type, normalize = FALSE, use.Gram = p <= 500)
    }
    peer("lars", fit, function(model) {
      # Its stepwise search takes the column most correlated with the residual, not the one that lowers the RSS most.
      knot <- min(8, length(model$lambda))
      slopes <- model$beta[knot, ]
      if (work %in% c("stagewise", "forward")) list() else linear(c(mean(y), slopes), lam = 2 * model$lambda[knot])
    })
  }
}

with_MASS <- function() {
  labels <- function(model) list(labels = as.integer(predict(model, X)$class) - 1)
  if (work == "lda") peer("MASS", function() MASS::lda(X, y), labels)
  if (work == "qda") peer("MASS", function() MASS::qda(X, y), labels)
  if (work == "ridge_gcv") {
    peer("MASS", function() MASS::lm.ridge(y ~ X, lambda = 10^seq(-2, 5, length.out = 100)), function(model) {
      linear(coef(model)[which.min(model$GCV), ], lam = model$lambda[which.min(model$GCV)])
    })
  }
}

get(paste0("with_", arguments[8]))()
