# What a method returned, as the plain fields that a Python fit function would give.

refuse <- function(...) stop(..., call. = FALSE)

as_fields <- function(answer, p) {
  if (is.function(answer)) return(list(predict = answer))
  if (is.list(answer) && is.object(answer)) {
    refuse("It returned a ", class(answer)[[1]], ". Return coef() of it, or a function that predicts from new rows.")
  }
  if (!is.list(answer) || is_by_class(answer)) answer <- list(coef = answer)
  if (length(answer) && (is.null(names(answer)) || !all(nzchar(names(answer))))) {
    refuse("Its list should have names, as in list(intercept = a, coef = b).")
  }
  fields <- list()
  for (name in names(answer)) {
    value <- answer[[name]]
    if (!is.null(value)) {
      if (name %in% c("se", "low", "high")) value <- named_like(value, answer[["coef"]])
      fields[[name]] <- switch(name,
        coef = , se = , low = , high = by_feature(value, name, p),
        intercept = numbers(value, name),
        predict = if (is.function(value)) value else refuse("Its predict should be a function of new rows."),
        NA # Python refuses the name
      )
    }
  }
  fields
}

# Numbers with no names of their own are in the order of the coefficients.
named_like <- function(value, coef) {
  if (!is.numeric(value) || !is.null(labels_of(value)) || is.list(coef) || length(value) != length(coef)) return(value)
  if (is.null(labels_of(coef))) value else stats::setNames(as.vector(value), labels_of(coef))
}

labels_of <- function(value) {
  if (length(dim(value)) != 2) return(names(value))
  if (ncol(value) == 1) rownames(value) else if (nrow(value) == 1) colnames(value)
}

# As glmnet gives a multinomial model's coefficients.
is_by_class <- function(value) {
  is.list(value) && length(value) > 1 && identical(names(value), as.character(seq_along(value) - 1))
}

numbers <- function(value, name) {
  if (isS4(value) || is.data.frame(value)) value <- as.matrix(value)
  if (!is.numeric(value) && !is.logical(value)) {
    refuse("Its ", name, " should be numbers, but is of class ", class(value[0])[[1]], ".")
  }
  structure(as.double(value), dim = unname(dim(value)))
}

# A vector, or a matrix with a row for each class.
by_feature <- function(value, name, p) {
  if (is_by_class(value)) return(do.call(rbind, lapply(unname(value), by_feature, name, p)))
  if (isS4(value)) value <- as.matrix(value)
  if (is.function(value)) refuse("Its ", name, " should be numbers, but is a function.")
  if (is.matrix(value) && min(dim(value)) > 1) return(numbers(value, name))
  labels <- labels_of(value)
  values <- as.vector(numbers(value, name))
  if (is.null(labels)) return(values)
  aliased <- is.na(values) & !is.nan(values)
  if (name == "coef" && any(aliased) && !all(aliased)) {
    warning("Coefficients that are NA, as lm gives for aliased columns, count as 0.", call. = FALSE)
    values[aliased] <- 0
  }
  placed(values, labels, name, p)
}

# By name, if each is the intercept or a column of X, perhaps after a matrix's name as in lm(y ~ X[, kept]).
placed <- function(values, labels, name, p) {
  is_intercept <- labels %in% "(Intercept)"
  pattern <- "^[[:alnum:]._]*(?:\\[.*\\])?x_([1-9][0-9]{0,8})$"
  columns <- if (all(is_intercept | grepl(pattern, labels, perl = TRUE))) {
    as.integer(sub(pattern, "\\1", labels[!is_intercept], perl = TRUE))
  }
  if (is.null(columns) || anyDuplicated(columns) || any(columns > p)) {
    if (any(is_intercept) && length(values) == p) {
      refuse("Its ", name, " has an intercept and ", p - 1, " slopes for ", p, " features. Keep the column names of X.")
    }
    return(c(values[is_intercept], values[!is_intercept]))
  }
  slopes <- rep(if (name == "coef") 0 else NA_real_, p)
  slopes[columns] <- values[!is_intercept]
  c(values[is_intercept], slopes)
}
