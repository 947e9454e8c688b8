number: 7
title: The two ends of the path
statement: >-
  With more rows than columns, λ = 0 gives least squares. A large enough λ leaves only the mean of y: from λmax on for
  the lasso, beyond the total sum of squares for L0, and in the limit for ridge.
identity: shrinklab.bench.books.shrinkage.identities.shrinkage.lambda_endpoints
