# Running a script, and finding its method.

script <- new.env()

# Packages are loaded now, so that the first fit is like any other and their versions are known.
load_script <- function(path, name, folder, needed, optional) {
  setwd(folder)
  is_there <- function(package) nzchar(system.file(package = package))
  for (package in setdiff(unlist(needed), optional)) {
    if (!is_there(package)) {
      stop(sprintf('R has no package %s. Install it in R with install.packages("%s").', package, package), call. = FALSE)
    }
  }
  suppressPackageStartupMessages({
    set.seed(0)
    run_script(parsed(path, name))
    for (package in c(needed, optional)) requireNamespace(package, quietly = TRUE)
  })
  script$state <- current_state()
  packages <- sort(loadedNamespaces(), method = "radix")
  versions <- lapply(packages, function(package) unname(getNamespaceVersion(package)))
  names(versions) <- packages
  is_added <- !packages %in% c(
    "base", "compiler", "datasets", "graphics", "grDevices", "grid", "methods", "parallel", "splines", "stats",
    "stats4", "tcltk", "tools", "utils"
  )
  list(versions = c(list(R = as.character(getRversion())), versions[is_added]), arguments = arguments_of(script$method))
}

# The method is `fit`, or else the last function of X and y.
run_script <- function(expressions) {
  for (users_call in expressions) {
    value <- eval(users_call, globalenv())
    if (is.function(value) && identical(tolower(names(formals(value))[1:2]), c("x", "y"))) {
      script$method <- value
      is_assigned <- is.call(users_call) && deparse(users_call[[1]])[[1]] %in% c("<-", "=") && is.name(users_call[[2]])
      script$name <- if (is_assigned) as.character(users_call[[2]]) else "fit"
    }
  }
  if (is.function(globalenv()$fit)) {
    script$method <- globalenv()$fit
    script$name <- "fit"
  }
  if (is.null(script$method) || length(formals(script$method)) < 2) {
    stop("it should define a function of X and y, as in fit <- function(X, y) coef(lm(y ~ X)).", call. = FALSE)
  }
}

# Each argument after X and y, with its default: as a `value` if it is a constant, as `code` if not, or with neither.
arguments_of <- function(method) {
  arguments <- as.list(formals(method))
  arguments <- arguments[seq_along(arguments) > 2 | names(arguments) == "..."]
  lapply(arguments, function(default) {
    code <- paste(deparse(default), collapse = " ")
    if (!nzchar(code)) return(if ("missing" %in% all.names(body(method))) list(value = NULL) else list())
    is_constant <- all(all.names(default) %in% c("c", "-", ":"))
    value <- if (is_constant) eval(default, baseenv())
    is_plain <- is.numeric(value) || (length(value) == 1 && (is.character(value) || is.logical(value)))
    if (is.null(default) || (is_plain && !anyNA(value))) list(value = unname(value)) else list(code = enc2utf8(code))
  })
}

current_state <- function() {
  list(globals = as.list(globalenv(), all.names = TRUE), options = as.list(.Options), folder = getwd())
}

# So that a fit does not depend on those that the same worker made before it.
restore <- function(state) {
  rm(list = names(globalenv()), envir = globalenv())
  list2env(state$globals, globalenv())
  if (!identical(as.list(.Options), state$options)) {
    added <- setdiff(names(.Options), names(state$options))
    options(c(state$options, structure(vector("list", length(added)), names = added)))
  }
  setwd(state$folder)
}
