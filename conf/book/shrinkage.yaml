title: Regularisation and linear classification, claim by claim
name: chapter
source: the chapter
pictures: [lasso-corner-sparsity, ridge-wins-dense, orthonormal-thresholds, shrink-select-table, qda-quadratic]
sections:
  - number: 3.1
    title: Shrinkage penalty
    claims:
      - subset-instability
      - intercept-unpenalised
      - penalty-constraint-equivalence
      - budget-decreases
      - large-weights-amplify
      - penalty-lowers-variance
      - lambda-endpoints
      - shrink-select-table
      - convexity-table
      - scale-invariance
  - number: 3.2
    title: Ridge regression
    claims:
      - ridge-closed-form
      - ridge-always-unique
      - ridge-svd-shrinkage
      - collinearity-weak-directions
      - ridge-no-zeros
      - ridge-wins-dense
      - lasso-wins-sparse
      - ridge-biased-consistent
      - ridge-map
  - number: 3.3
    title: The lasso
    claims:
      - lasso-solvers-agree
      - lasso-corner-sparsity
      - orthonormal-thresholds
      - lasso-nonunique
      - lasso-at-most-n
      - lasso-picks-one
      - elastic-net-groups
      - irrepresentable-condition
      - lasso-map
      - pipeline-standardises
      - cv-lasso-overselects
  - number: 3.4
    title: Subset selection and L0
    claims:
      - l0-fixed-cost
      - l0-information-criteria
      - bic-consistent-aic-not
      - best-subset-global
      - search-step-mechanics
      - expanded-candidates-overfit
      - streamwise-order
      - stagewise-more-steps
      - stagewise-tracks-lasso
      - stagewise-is-l2-boosting
      - mdl-equals-bic
      - mdl-guards-large-p
  - number: 3.5
    title: Logistic regression
    claims:
      - logistic-loss-forms
      - logistic-convex-irls
      - log-odds-linear
      - boundary-hyperplane
      - generative-logistic-form
      - separation-diverges
      - logistic-l2-map
      - wald-needs-large-n
      - mle-unstable-large-p
  - number: 3.6
    title: Discriminant analysis
    claims:
      - lda-linear-discriminant
      - lda-pooled-estimates
      - qda-quadratic
      - lda-qda-crossover
      - lda-more-efficient
      - lda-finite-when-separable
      - lda-multiclass
      - logistic-robust-heavy-tails
      - logistic-robust-outliers
      - logistic-robust-binary
