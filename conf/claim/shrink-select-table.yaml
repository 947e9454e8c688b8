number: 8
title: Who shrinks and who selects
original: Ridge shrinks and does not select, subset selection selects and does not shrink, and the lasso does both.
statement: >-
  Ridge shrinks without selecting, L0 selects without shrinking, and the lasso does both. To select is to give an exact
  zero, and to shrink is to differ from least squares on the same columns, here at λ = 10 or 100.
identity: shrinklab.bench.books.shrinkage.identities.shrinkage.shrink_select_table
figure: shrinklab.bench.books.shrinkage.exhibits.penalties.coefficient_paths
table: shrinklab.bench.books.shrinkage.exhibits.comparisons.penalties
