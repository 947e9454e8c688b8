number: 46
title: The boundary is a hyperplane
statement: >-
  The points of probability ½ form a hyperplane normal to the slopes. The log-odds at any point are, in size, its
  distance from that hyperplane times the norm of the slopes, the intercept left out.
identity: shrinklab.bench.books.shrinkage.identities.logistic.boundary_hyperplane
