number: 45
title: A unit step multiplies the odds
original: The log-odds are linear in x, so one more unit of x_j multiplies the odds by exp(w_j).
statement: One more unit of x_j multiplies the odds by exp(w_j), wherever the step starts.
identity: shrinklab.bench.books.shrinkage.identities.logistic.log_odds_linear
figure: shrinklab.bench.books.shrinkage.exhibits.logistic.log_odds_linear
