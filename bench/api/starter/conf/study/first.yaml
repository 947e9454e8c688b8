# Run it with: shrinklab run study=first
# A list is swept. `shrinklab list` shows every option and its keys.
title: Heavy-tailed noise
description: Does a robust loss beat shrinkage when the noise has heavy tails?

design: spiky
design.n: [50, 100, 200]
estimator: [ridge, lasso, huber, screening]
criterion: cv
reps: 100
