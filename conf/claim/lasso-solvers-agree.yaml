number: 20
title: Two solvers, one lasso
statement: >-
  Coordinate descent and LARS, in its lasso form, return the same solution. It satisfies 2x_jᵀr = λ·sign(w_j) on its
  support and |2x_jᵀr| ≤ λ elsewhere.
identity: shrinklab.bench.books.shrinkage.identities.lasso.lasso_solvers_agree
