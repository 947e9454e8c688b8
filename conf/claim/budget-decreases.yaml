number: 4
title: A larger penalty, a smaller budget
original: A larger λ goes with a smaller budget, stronger shrinkage and a simpler model.
statement: >-
  As λ rises, the size of the solution, measured by its own penalty, never rises and the RSS never falls. The decline
  need not be strict.
identity: shrinklab.bench.books.shrinkage.identities.shrinkage.budget_decreases
figure: shrinklab.bench.books.shrinkage.exhibits.shrinkage.budget_decreases
