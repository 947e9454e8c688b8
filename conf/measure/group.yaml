_target_: shrinklab.bench.replication.added_measures.group
label: Members of a group kept
help: How many of a group are kept (group_kept), whether just one is (group_one_kept), and whether the first has the largest slope (group_first_leads).
