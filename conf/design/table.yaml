_target_: shrinklab.simulations.designs.table.OwnTable
label: Own table
help: Your CSV, Excel or Parquet file, by repeated train/test splits or with a simulated y.
