number: 40
title: Stagewise is L2 boosting
original: Forward stagewise regression can be seen as L2 boosting whose base learners are linear models of one feature.
statement: >-
  Stepping along the column most correlated with the residual gives the same iterates as squared-loss boosting with
  one-variable linear learners, whatever the columns' units.
identity: shrinklab.bench.books.shrinkage.identities.subsets.stagewise_is_l2_boosting
figure: shrinklab.bench.books.shrinkage.exhibits.subsets.stagewise_is_l2_boosting
