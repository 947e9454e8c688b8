number: 5
title: Large coefficients amplify noise
original: Large coefficients turn small changes of the inputs, noise included, into large changes of the output.
statement: >-
  Moving one input at a time by ±s changes the prediction by s²‖w‖²/p in mean square, so ridge, with its smaller norm,
  is less sensitive than least squares.
identity: shrinklab.bench.books.shrinkage.identities.shrinkage.large_weights_amplify
figure: shrinklab.bench.books.shrinkage.exhibits.shrinkage.large_weights_amplify
