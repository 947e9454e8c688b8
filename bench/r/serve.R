# Answers the requests of process.py. The global environment is left to the user's script.
local(envir = new.env(parent = baseenv()), {
  given <- commandArgs(trailingOnly = TRUE)
  mailbox <- given[[2]]
  for (file in c("mentions.R", "loading.R", "answers.R", "fitting.R")) {
    sys.source(file.path(given[[1]], file), environment())
  }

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

  reply_to <- function(request) {
    warned <- character()
    calls <- NULL
    reply <- tryCatch(
      withCallingHandlers(
        list(value = do.call(request$action, request$arguments)),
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

  while (length(using(file("stdin", "r"), readLines, n = 1L))) {
    reply <- reply_to(using(file(mailbox, "rb"), unserialize))
    using(file(mailbox, "r+b"), post, reply)
    while (sink.number()) sink()
    cat(given[[3]])
    flush(stdout())
  }
})
