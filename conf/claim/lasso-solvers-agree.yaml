number: 20
title: Two solvers, one lasso
original: The lasso has no closed form in general, and is commonly solved by coordinate descent or by LARS.
statement: >-
  Where the lasso has one solution, coordinate descent and LARS, in its lasso form, both return it. It satisfies 2x_jᵀr
  = λ·sign(w_j) on its support and |2x_jᵀr| ≤ λ elsewhere.
identity: shrinklab.bench.books.shrinkage.identities.lasso.lasso_solvers_agree
figure: shrinklab.bench.books.shrinkage.exhibits.lasso.lasso_solvers_agree
