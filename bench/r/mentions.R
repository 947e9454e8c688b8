# What a script names, found without running it.

parsed <- function(path, name) {
  lines <- readLines(path, warn = FALSE, encoding = "UTF-8")
  tryCatch(
    parse(text = lines, srcfile = srcfilecopy(name, lines), keep.source = FALSE, encoding = "UTF-8"),
    error = function(condition) stop(conditionMessage(condition), call. = FALSE)
  )
}

# `needed` packages must be installed; the script itself asks whether `optional` ones are.
mentions <- function(path, name) {
  none <- character()
  found <- list(texts = none, folders = none, sourced = none, needed = none, optional = none, variables = none)
  add <- function(kind, value) found[[kind]] <<- union(found[[kind]], enc2utf8(as.character(value)))

  note_call <- function(call) {
    called <- call[[1]]
    if (is.call(called) && identical(called[[1]], quote(`::`))) called <- called[[3]]
    if (!is.name(called) || length(call) < 2) return()
    literal <- vapply(as.list(call)[-1], is.character, NA)
    first <- if (literal[[1]]) call[[2]]
    package <- if (is.name(call[[2]]) && !"character.only" %in% names(call)) as.character(call[[2]]) else first
    switch(as.character(called),
      library = , `::` = , `:::` = add("needed", package),
      loadNamespace = add("needed", first),
      require = add("optional", package),
      requireNamespace = add("optional", first),
      source = , sys.source = add("sourced", first),
      Sys.getenv = add("variables", first),
      list.files = , dir = add("folders", first),
      file.path = {
        start <- paste(unlist(as.list(call)[-1][cumprod(literal) == 1]), collapse = "/")
        add(if (all(literal)) "texts" else "folders", start)
      }
    )
  }

  visit <- function(code) {
    if (is.character(code)) add("texts", code[!is.na(code) & nchar(code, "bytes") < 250])
    if (is.call(code)) note_call(code)
    if (is.recursive(code)) lapply(as.list(code), visit)
  }

  visit(parsed(path, name))
  found
}
