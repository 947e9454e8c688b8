title: Sample size for a clinical prediction model
description: >-
  After van Smeden and others (2019): the MLE, Firth's fit, ridge and the lasso, as the events per variable, the
  prevalence, the number of predictors and the true model's AUC vary. The predictors are independent and standard
  normal, with equal weights. All measures are taken on the population. A calibration slope below 1 means predictions
  that are too extreme.
reps: 200
curves: false
design: logistic_model
design.beta: dense
design.epv: [3, 5, 10, 20, 50]
design.prevalence: [0.25, 0.125]
design.p: [4, 8, 12]
design.auc: [0.65, 0.75, 0.85]
estimator: [logistic_mle, firth, logistic, logistic_lasso]
table.measures: [calibration_slope_median, auc_median, brier_median]
