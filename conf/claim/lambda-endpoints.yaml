number: 7
title: The two ends of the path
original: >-
  With λ = 0 the fit is ordinary least squares. As λ grows without bound every coefficient goes to zero, and only the
  intercept is left.
statement: >-
  With more rows than columns, λ = 0 gives least squares. A large enough λ leaves only the mean of y: from λmax on for
  the lasso, beyond the total sum of squares for L0, and in the limit for ridge.
stops: >-
  With more columns than rows, least squares has no single solution to be equal to. As λ falls, ridge and the lasso tend
  to different exact fits.
identity: shrinklab.bench.books.shrinkage.identities.shrinkage.lambda_endpoints
figure: shrinklab.bench.books.shrinkage.exhibits.shrinkage.lambda_endpoints
