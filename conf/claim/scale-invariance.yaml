number: 10
title: Only L0 ignores units
original: L0 only counts coefficients, so a feature's units do not matter to it. They do to ridge and the lasso.
statement: >-
  Changing the units of a feature leaves the L0 fit's support and predictions as they were. Ridge and the lasso change,
  unless the columns are standardised again.
identity: shrinklab.bench.books.shrinkage.identities.shrinkage.scale_invariance
figure: shrinklab.bench.books.shrinkage.exhibits.shrinkage.scale_invariance
