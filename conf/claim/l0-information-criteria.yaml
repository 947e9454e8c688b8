number: 32
title: Cp, AIC and BIC are L0 penalties
original: >-
  Cp, AIC and BIC are special cases of the L0 penalty, with λ = 2σ̂² for the first two and λ = σ̂²·log n for BIC.
statement: >-
  With one estimate of σ² shared by all subsets, L0 at λ = 2σ̂² chooses the same subset as Cp and AIC, and at λ = σ̂²·ln
  n the same as BIC.
stops: >-
  The match needs the one σ̂² that the chapter's formulas have. Most software scores a subset by n·ln(RSS/n) plus a
  cost, which estimates σ² afresh, and can then choose another subset.
identity: shrinklab.bench.books.shrinkage.identities.subsets.l0_information_criteria
figure: shrinklab.bench.books.shrinkage.exhibits.subsets.l0_information_criteria
