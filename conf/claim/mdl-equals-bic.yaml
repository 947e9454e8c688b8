number: 41
title: Description length gives BIC
statement: >-
  With σ known and one base of logarithm throughout, charging ½·log n a coefficient is L0 at λ = σ²·ln n, which is BIC.
  Charging log p more to name the feature makes it λ = σ²(ln n + 2·ln p).
status: misstated
holds: >-
  The shortest description is the BIC choice, and naming the features raises the entry price, provided that model and
  data are measured in the same unit.
fails: >-
  The chapter writes one log for both bits, which need base 2, and BIC, which needs base e. Taking the model's cost in
  bits and the data's in nats overstates λ by the factor 1/ln 2.
identity: shrinklab.bench.books.shrinkage.identities.subsets.mdl_equals_bic
