number: 48
title: Separation leaves no MLE
original: >-
  On separable data, scaling w up takes every predicted probability towards 1, and the likelihood rises without reaching
  a maximum. There is no MLE, ‖w‖ diverges, and software usually warns of probabilities that are numerically 0 or 1.
statement: >-
  On data certified to be separable, scaling up a separating w takes the probability of each row's own label towards 1
  without reaching it. Newton's iterates keep growing until some probability is numerically 0 or 1, and the penalised
  fit keeps growing as λ falls.
stops: The chapter's “usually” is needed. scikit-learn stops at its tolerance, and may say nothing.
identity: shrinklab.bench.books.shrinkage.identities.logistic.separation_diverges
figure: shrinklab.bench.books.shrinkage.exhibits.classifiers.separation
