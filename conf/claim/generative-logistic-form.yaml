number: 47
title: Generative models with a logistic posterior
original: >-
  Whenever the log ratio of the classes' joint densities is linear in x, the posterior is logistic and the boundary a
  hyperplane.
statement: >-
  If the log ratio of the two class densities is affine in x, Bayes' theorem gives a logistic posterior. Gaussian
  classes with one covariance are such a case, and so are binary features that are independent within each class.
identity: shrinklab.bench.books.shrinkage.identities.logistic.generative_logistic_form
figure: shrinklab.bench.books.shrinkage.exhibits.logistic.generative_logistic_form
