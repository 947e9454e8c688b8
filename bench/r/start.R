# The global environment is left to the user's script.
ours <- new.env(parent = baseenv())
for (file in c("mentions.R", "loading.R", "answers.R", "fitting.R", "serve.R")) {
  sys.source(file.path(commandArgs(TRUE)[[1]], file), ours)
}
local({
  serve <- ours$serve
  rm(ours, file, envir = globalenv())
  serve(commandArgs(TRUE)[[2]], commandArgs(TRUE)[[3]])
})
