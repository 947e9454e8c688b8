# Any scikit-learn regressor, classifier or pipeline. Its arguments are keys: try estimator.epsilon=1.1,2
_target_: sklearn.linear_model.HuberRegressor
label: Huber
epsilon: 1.35
