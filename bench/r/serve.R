# Answers the requests of process.py.

line_of <- function(call) substr(deparse(call, width.cutoff = 200L, nlines = 1L), 1L, 100L)

worded <- function(condition) {
  call <- conditionCall(condition)
  where <- if (!is.null(call) && !identical(call[[1]], quote(eval))) paste0(" (in ", line_of(call), ")")
  enc2utf8(paste0(trimws(paste(conditionMessage(condition), collapse = " ")), where))
}

# The calls from the user's function down to the error.
users_calls <- function(calls) {
  lines <- vapply(calls, line_of, "")
  lines <- lines[cumsum(startsWith(lines, "eval(users_call")) > 0]
  ours <- "^(eval\\(users_call|\\.handleSimpleError|h\\(simpleError|\\(function \\(condition)"
  utils::head(lines[!grepl(ours, lines)], 30L)
}

# A crash prints every call, so this one names its arguments and does not hold them.
carry_out <- function(request) {
  by_name <- sapply(names(request$arguments), as.name, simplify = FALSE)
  eval(as.call(c(as.name(request$action), by_name)), request$arguments, environment())
}

reply_to <- function(request) {
  warned <- character()
  calls <- NULL
  reply <- tryCatch(
    withCallingHandlers(
      list(value = carry_out(request)),
      warning = function(condition) {
        if (getOption("warn") < 2) {
          if (!length(warned) && getOption("warn") >= 0) warned <<- worded(condition)
          tryInvokeRestart("muffleWarning")
        }
      },
      error = function(condition) calls <<- sys.calls()
    ),
    error = function(condition) list(error = worded(condition), calls = users_calls(calls))
  )
  c(reply, list(warnings = warned))
}

# No connection is held between requests, since a script may close them all.
using <- function(connection, use, ...) {
  on.exit(close(connection))
  use(connection, ...)
}

post <- function(connection, reply) serialize(reply, connection, version = 2L)

serve <- function(mailbox, word) {
  while (length(using(file("stdin", "r"), readLines, n = 1L))) {
    reply <- reply_to(using(file(mailbox, "rb"), unserialize))
    using(file(mailbox, "r+b"), post, reply)
    while (sink.number()) sink()
    cat(word)
    flush(stdout())
  }
}
