title: "Wang, Mukherjee, Richardson and Hill (2020): high-dimensional regression in practice"
description: >-
  Prediction, selection and ranking by six methods, on 32 independent designs and 9 with blocks of ten features at
  correlation 0.7, two true features to a block. The true coefficients are 3. Their signal-to-noise ratio is one of SDs,
  so ours is its square. Tuning is by 5-fold cross-validation. Stability selection uses the whole path. The partial AUC stops at 50 false positives. The
  published values, for two of the designs, are from doi 10.1007/s11222-019-09914-9.
reps: 64
curves: false
design.strength: 3
criterion: cv
criterion.folds: 5
measure: [partial_auc]
together:
  - design: independent
    design.n: [100, 300]
    design.p: [500, 2000]
    design.s: [10, 40]
    design.snr: [0.25, 1, 4, 16]
  - design: blocks
    design.n: 200
    design.p: 500
    design.s: [10, 20, 40]
    design.snr: [1, 4, 16]
    design.rho: 0.7
    design.block_size: 10
    design.per_block: 2
methods:
  - {label: Lasso, estimator: lasso}
  - {label: "Elastic net, α = 0.6", estimator: elastic_net, estimator.l1_ratio: 0.6}
  - {label: "Elastic net, α = 0.3", estimator: elastic_net, estimator.l1_ratio: 0.3}
  - {label: Ridge, estimator: ridge}
  - {label: SCAD, estimator: scad}
  - {label: Stability selection, estimator: stability, estimator.subsamples: 500, estimator.share: 0.632, estimator.q: 2000}
table.measures: [test_rmse, tpr, ppv, partial_auc]
published:
  - &wang {source: "Wang and others (2020), mean of 64", where: &independent_lasso {design: independent, design.n: 300, design.p: 500, design.s: 10, design.snr: 1, method: "Lasso"}, measure: partial_auc, value: 0.9921, se: 0.0019}
  - {<<: *wang, where: *independent_lasso, measure: ppv, value: 0.2241, se: 0.01}
  - {<<: *wang, where: *independent_lasso, measure: test_rmse, value: 10.56, se: 0.066}
  - {<<: *wang, where: *independent_lasso, measure: tpr, value: 0.9984, se: 0.0016}
  - {<<: *wang, where: &independent_henet {design: independent, design.n: 300, design.p: 500, design.s: 10, design.snr: 1, method: "Elastic net, α = 0.3"}, measure: partial_auc, value: 0.9896, se: 0.0021}
  - {<<: *wang, where: *independent_henet, measure: ppv, value: 0.1593, se: 0.0062}
  - {<<: *wang, where: *independent_henet, measure: test_rmse, value: 10.81, se: 0.062}
  - {<<: *wang, where: *independent_henet, measure: tpr, value: 0.9984, se: 0.0016}
  - {<<: *wang, where: &independent_scad {design: independent, design.n: 300, design.p: 500, design.s: 10, design.snr: 1, method: "SCAD"}, measure: partial_auc, value: 0.9688, se: 0.0075}
  - {<<: *wang, where: *independent_scad, measure: ppv, value: 0.211, se: 0.0076}
  - {<<: *wang, where: *independent_scad, measure: test_rmse, value: 10.17, se: 0.078}
  - {<<: *wang, where: *independent_scad, measure: tpr, value: 0.9984, se: 0.0016}
  - {<<: *wang, where: &independent_stability {design: independent, design.n: 300, design.p: 500, design.s: 10, design.snr: 1, method: "Stability selection"}, measure: partial_auc, value: 0.9938, se: 0.002}
  - {<<: *wang, where: *independent_stability, measure: ppv, value: 0.1681, se: 0.0018}
  - {<<: *wang, where: *independent_stability, measure: tpr, value: 0.9984, se: 0.0016}
  - {<<: *wang, where: &blocks_lasso {design: blocks, design.n: 200, design.p: 500, design.s: 20, design.snr: 4, method: "Lasso"}, measure: partial_auc, value: 0.8096, se: 0.01}
  - {<<: *wang, where: *blocks_lasso, measure: ppv, value: 0.3116, se: 0.007}
  - {<<: *wang, where: *blocks_lasso, measure: test_rmse, value: 10.67, se: 0.08}
  - {<<: *wang, where: *blocks_lasso, measure: tpr, value: 0.9336, se: 0.0069}
  - {<<: *wang, where: &blocks_henet {design: blocks, design.n: 200, design.p: 500, design.s: 20, design.snr: 4, method: "Elastic net, α = 0.3"}, measure: partial_auc, value: 0.803, se: 0.0096}
  - {<<: *wang, where: *blocks_henet, measure: ppv, value: 0.2425, se: 0.0044}
  - {<<: *wang, where: *blocks_henet, measure: test_rmse, value: 10.78, se: 0.078}
  - {<<: *wang, where: *blocks_henet, measure: tpr, value: 0.9672, se: 0.0051}
  - {<<: *wang, where: &blocks_scad {design: blocks, design.n: 200, design.p: 500, design.s: 20, design.snr: 4, method: "SCAD"}, measure: partial_auc, value: 0.5913, se: 0.012}
  - {<<: *wang, where: *blocks_scad, measure: ppv, value: 0.3847, se: 0.013}
  - {<<: *wang, where: *blocks_scad, measure: test_rmse, value: 11.96, se: 0.1}
  - {<<: *wang, where: *blocks_scad, measure: tpr, value: 0.5945, se: 0.013}
  - {<<: *wang, where: &blocks_stability {design: blocks, design.n: 200, design.p: 500, design.s: 20, design.snr: 4, method: "Stability selection"}, measure: partial_auc, value: 0.8372, se: 0.0089}
  - {<<: *wang, where: *blocks_stability, measure: ppv, value: 0.462, se: 0.0076}
  - {<<: *wang, where: *blocks_stability, measure: tpr, value: 0.8672, se: 0.0089}
