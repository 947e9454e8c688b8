number: 32
title: Cp, AIC and BIC are L0 penalties
statement: >-
  With one estimate of σ² shared by all subsets, L0 at λ = 2σ̂² chooses the same subset as Cp and AIC, and at λ = σ̂²·ln
  n the same as BIC.
status: conditional
holds: The match is exact when every subset is scored with the same σ̂², such as the full model's.
fails: >-
  Most software scores a subset by n·ln(RSS/n) plus a cost, which estimates σ² afresh for each. That form can choose
  another subset, more often in small samples.
identity: shrinklab.bench.books.shrinkage.identities.subsets.l0_information_criteria
