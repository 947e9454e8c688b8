number: 29
title: A pipeline scales new rows as it scaled the old
original: >-
  A pipeline that ties standardisation to the model saves one from forgetting to transform the test data. A coefficient
  of zero marks a dropped feature.
statement: >-
  A pipeline of standardisation and ridge or the lasso scales new rows by the training means and SDs, so its predictions
  do not depend on the columns' units. A feature with a zero coefficient has no effect on them.
identity: shrinklab.bench.books.shrinkage.identities.lasso.pipeline_standardises
figure: shrinklab.bench.books.shrinkage.exhibits.lasso.pipeline_standardises
