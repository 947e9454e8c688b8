number: 41
title: Description length gives BIC
original: >-
  In the usual codes a non-zero coefficient costs about ½·log n bits, which amounts to BIC's penalty. Saying which of p
  features it is costs about log p more.
statement: >-
  With σ known and one base of logarithm throughout, charging ½·log n a coefficient is L0 at λ = σ²·ln n, which is BIC.
  Charging log p more to name the feature makes it λ = σ²(ln n + 2·ln p).
stops: >-
  The model and the data must be measured in one unit. Taking the model's cost in bits and the data's in nats overstates
  λ by the factor 1/ln 2.
identity: shrinklab.bench.books.shrinkage.identities.subsets.mdl_equals_bic
figure: shrinklab.bench.books.shrinkage.exhibits.subsets.mdl_equals_bic
