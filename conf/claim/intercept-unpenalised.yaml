number: 2
title: A free intercept follows a shift
original: >-
  The intercept is usually left out of the penalty, since the predictions would otherwise be affected by a shift of y.
statement: >-
  With the intercept left out of the penalty, adding a constant to y adds it to every prediction and leaves the slopes
  alone, for ridge, the lasso and L0 alike.
identity: shrinklab.bench.books.shrinkage.identities.shrinkage.intercept_unpenalised
figure: shrinklab.bench.books.shrinkage.exhibits.shrinkage.intercept_unpenalised
