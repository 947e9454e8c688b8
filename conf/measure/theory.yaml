_target_: shrinklab.bench.planning.theory.theory
label: Theory
help: risk_theory, accuracy_theory and so on, from a formula, in the cells that meet its premises.
