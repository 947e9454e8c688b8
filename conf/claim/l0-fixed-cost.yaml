number: 31
title: L0 charges a fixed cost for each variable
original: Under L0 each feature costs a fixed λ, and those that are chosen get their least-squares estimates, unshrunk.
statement: >-
  The L0 solution is plain least squares on the columns it keeps. Dropping any of them would raise the RSS by at least
  λ, and adding any other would lower it by at most λ.
identity: shrinklab.bench.books.shrinkage.identities.subsets.l0_fixed_cost
figure: shrinklab.bench.books.shrinkage.exhibits.subsets.l0_fixed_cost
