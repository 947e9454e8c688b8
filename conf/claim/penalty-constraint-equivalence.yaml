number: 3
title: A penalty is a budget
original: >-
  For the exponents 2, 1 and 0, the penalised objective can equivalently be written as least squares under a budget, and
  each λ has its budget.
statement: >-
  For ridge and the lasso, penalising the coefficients and capping them give the same set of solutions. For L0 every
  penalised solution is a best subset, but some best subsets solve the penalised problem for no λ.
status: conditional
holds: >-
  For ridge and the lasso each λ matches a budget and each binding budget matches a λ. For L0 each λ still matches a
  budget, as the chapter says.
fails: >-
  For L0 the way back is missing. A subset size is reached by some λ only if it lies on the lower convex hull of the
  least RSS against size.
identity: shrinklab.bench.books.shrinkage.identities.shrinkage.penalty_constraint_equivalence
figure: shrinklab.bench.books.shrinkage.exhibits.shrinkage.penalty_constraint_equivalence
