# Times the R peers for one problem, as peers.py does for Python's:
#   Rscript peers.R WORK FOLDER N P SECONDS LIBRARY
arguments <- commandArgs(trailingOnly = TRUE)
work <- arguments[1]
n <- as.integer(arguments[3])
p <- as.integer(arguments[4])
X <- matrix(readBin(file.path(arguments[2], "X"), "double", n * p), n, p, byrow = TRUE)
y <- readBin(file.path(arguments[2], "y"), "double", n)
options(warn = -1)

peer <- function(name, fit, describe = function(model) list()) {
  invisible(capture.output({
    first <- system.time(model <- fit())[["elapsed"]]
    times <- if (first > 5) first else c()  # warming up is nothing beside that
    while (sum(times) < as.numeric(arguments[5]) || (length(times) < 3 && sum(times) < 3)) {
      start <- Sys.time()
      model <- fit()
      times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
    }
  }))
  answer <- c(list(seconds = median(times)), describe(model))
  fields <- vapply(names(answer), function(key) {
    numbers <- paste(sprintf("%.17g", answer[[key]]), collapse = ",")
    sprintf(if (key %in% c("coef", "rss", "labels", "weights")) '"%s":[%s]' else '"%s":%s', key, numbers)
  }, "")
  cat(sprintf('{"peer":"%s",%s}\n', name, paste(fields, collapse = ",")))
}

linear <- function(both, ...) list(intercept = both[1], coef = both[-1], ...)

with_glmnet <- function() {
  tune <- function(...) function() glmnet::cv.glmnet(X, y, nfolds = 10, ...)
  chosen <- function(model, ...) as.numeric(coef(model$glmnet.fit, s = model$lambda.min, ...))
  sd_y <- sqrt(mean((y - mean(y))^2))
  gaussian <- function(alpha) function(model) {
    l1 <- 2 * n * alpha * model$lambda.min
    l2 <- n * (1 - alpha) * model$lambda.min / sd_y
    if (alpha == 0) linear(chosen(model), lam = l2) else linear(chosen(model), lam = l1, l2 = l2)
  }
  weights <- function() {
    centred <- y - mean(y)
    pilot <- if (n >= 2 * p) solve(crossprod(X), crossprod(X, centred)) else crossprod(X, solve(tcrossprod(X) + n * diag(n), centred))
    1 / abs(drop(pilot))
  }
  alpha <- c(lasso = 1, elastic_net = 0.5, ridge = 0)[work]
  if (!is.na(alpha)) peer("glmnet", tune(alpha = alpha), gaussian(alpha))
  if (work == "relaxed_lasso") {
    peer("glmnet", tune(relax = TRUE), function(model) linear(chosen(model, gamma = 1), lam = 2 * n * model$lambda.min))
  }
  if (work == "adaptive_lasso") {
    peer("glmnet", function() tune(penalty.factor = weights())(), function(model) {
      linear(chosen(model), lam = 2 * n * model$lambda.min / mean(weights()), weights = weights())
    })
  }
  if (work == "logistic") {
    peer("glmnet", tune(family = "binomial", alpha = 0, nlambda = 40), function(model) {
      linear(chosen(model), lam = n * model$lambda.min / 2)
    })
  }
  if (work == "logistic_lasso") {
    describe <- function(model) linear(chosen(model), lam = n * model$lambda.min)
    peer("glmnet", tune(family = "binomial"), describe)
    if (n > p) peer("glmnet on our range", tune(family = "binomial", lambda.min.ratio = 0.01), describe)
  }
}

with_grpreg <- function() {
  penalty <- c(mcp = "grMCP", scad = "grSCAD")[[work]]
  fit <- function() grpreg::cv.grpreg(X, y, group = seq_len(p), penalty = penalty, gamma = c(mcp = 3, scad = 3.7)[[work]])
  peer("grpreg", fit, function(model) linear(as.numeric(coef(model)), lam = 2 * n * model$lambda.min))
}

with_brglm2 <- function() {
  fit <- function() brglm2::brglmFit(cbind(1, X), y, family = binomial(), control = list(type = "AS_mean"))
  peer("brglm2", fit, function(model) linear(unname(model$coefficients)))
}

with_leaps <- function() {
  search <- c(best_subset = "exhaustive", forward_bic = "forward", backward_bic = "backward")[work]
  if (!is.na(search)) {
    fit <- function() {
      model <- leaps::regsubsets(X, y, nvmax = min(p, n - 1), method = search, really.big = TRUE)
      if (work != "best_subset" && p < n) coef(model, which.min(summary(model)$bic))
      model
    }
    # Where p > n it first sets aside the columns that depend on earlier ones, and so searches other models.
    peer("leaps", fit, function(model) if (p < n) list(rss = model$ress[, 1]) else list())
  }
}

with_lars <- function() {
  type <- c(lasso = "lasso", lars = "lar", forward = "stepwise", stagewise = "forward.stagewise")[work]
  if (!is.na(type)) {
    fit <- function() {
      tuned <- lars::cv.lars(X, y, K = 10, type = type, plot.it = FALSE, normalize = FALSE, use.Gram = p <= 500)
      lars::lars(X, y, type = type, normalize = FALSE, use.Gram = p <= 500)
    }
    peer("lars", fit, function(model) {
      knot <- min(8, length(model$lambda))
      slopes <- model$beta[knot, ]
      if (work == "stagewise") list() else linear(c(mean(y), slopes), lam = 2 * model$lambda[knot])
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

get(paste0("with_", arguments[6]))()
