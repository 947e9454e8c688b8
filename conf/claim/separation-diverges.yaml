number: 48
title: Separation leaves no MLE
statement: >-
  On data certified to be separable, scaling up a separating w raises the likelihood towards 1 without reaching it. The
  penalised fit's norm grows without limit as λ falls, though only like ln(1/λ).
identity: shrinklab.bench.books.shrinkage.identities.logistic.separation_diverges
figure: shrinklab.bench.books.shrinkage.exhibits.classifiers.separation
