# A method of your own, in my_methods.py.
_target_: my_methods.screening
label: Screening
help: Least squares on the features most correlated with y.
