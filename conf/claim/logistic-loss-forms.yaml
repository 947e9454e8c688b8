number: 43
title: Three names for one loss
original: Maximising the likelihood is minimising the logistic loss, which is the binary cross-entropy.
statement: >-
  The negative log-likelihood, the logistic loss with labels ±1 and the binary cross-entropy with labels 0 and 1 are the
  same function of w.
identity: shrinklab.bench.books.shrinkage.identities.logistic.logistic_loss_forms
figure: shrinklab.bench.books.shrinkage.exhibits.logistic.logistic_loss_forms
