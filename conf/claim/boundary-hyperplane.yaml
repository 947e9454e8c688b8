number: 46
title: The boundary is a hyperplane
original: >-
  At a threshold of ½ the boundary is a hyperplane with normal w, and the model is surer of a point the further it lies
  from it.
statement: >-
  The points of probability ½ form a hyperplane normal to the slopes. The log-odds at any point are, in size, its
  distance from that hyperplane times the norm of the slopes, the intercept left out.
identity: shrinklab.bench.books.shrinkage.identities.logistic.boundary_hyperplane
figure: shrinklab.bench.books.shrinkage.exhibits.logistic.boundary_hyperplane
