number: 10
title: Only L0 ignores units
statement: >-
  Changing the units of a feature leaves the L0 fit's support and predictions as they were. Ridge and the lasso change,
  unless the columns are standardised again.
identity: shrinklab.bench.books.shrinkage.identities.shrinkage.scale_invariance
