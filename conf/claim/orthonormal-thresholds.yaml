number: 22
title: Thresholds in an orthonormal design
original: >-
  When XᵀX = I, ridge divides each least-squares coefficient by 1 + λ, the lasso soft-thresholds it at λ/2, and subset
  selection hard-thresholds it at √λ.
statement: >-
  If XᵀX = I and z is the least-squares solution, ridge gives z/(1 + λ), the lasso soft-thresholds z at λ/2, and L0
  hard-thresholds it at √λ.
identity: shrinklab.bench.books.shrinkage.identities.lasso.orthonormal_thresholds
figure: shrinklab.bench.books.shrinkage.exhibits.penalties.thresholding
table: shrinklab.bench.books.shrinkage.exhibits.comparisons.orthonormal_solutions
