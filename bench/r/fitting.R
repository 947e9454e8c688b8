# A fit, and predictions from it.

predictors <- new.env()

with_names <- function(X) {
  dimnames(X) <- list(NULL, paste0("x_", seq_len(ncol(X))))
  X
}

# `unused` are the predictors that will not be asked again.
fit_method <- function(X, y, keys, seed, id, unused) {
  rm(list = as.character(unused), envir = predictors)
  restore(script$state)
  frame <- list2env(list(X = with_names(X), y = y, keys = keys), parent = globalenv())
  frame[[script$name]] <- script$method
  # Messages quote the call, so it holds no values: one may be a secret.
  by_name <- sapply(names(keys), function(key) call("$", quote(keys), as.name(key)), simplify = FALSE)
  users_call <- as.call(c(as.name(script$name), quote(X), quote(y), by_name))
  loaded <- length(loadedNamespaces())
  set.seed(seed)
  answer <- eval(users_call, frame)
  if (length(loadedNamespaces()) > loaded) keep_new_options()
  answer <- as_fields(answer, ncol(X))
  if (is.function(answer$predict)) {
    predictors[[id]] <- list(predict = answer$predict, state = current_state(), seed = sample.int(1e9, 1L))
    answer$predict <- TRUE
  }
  answer
}

# A package sets its options once, when it is loaded.
keep_new_options <- function() {
  now <- as.list(.Options)
  script$state$options <- c(script$state$options, now[setdiff(names(now), names(script$state$options))])
}

predict_rows <- function(X, id) {
  predictor <- predictors[[id]]
  restore(predictor$state)
  set.seed(predictor$seed)
  users_call <- quote(predictor(X))
  numbers(eval(users_call, list(predictor = predictor$predict, X = with_names(X)), globalenv()), "prediction")
}
