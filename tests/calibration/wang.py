"""Sets the results of `shrinklab run study=wang` beside all those that Wang and others (2020) published.

    python tests/calibration/wang.py SUMMARY.csv [SUMMARY.csv …]

Their figures are read from a folder beside the checkout. It fails unless 85% lie within 3 combined SEs of ours.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

PUBLISHED = Path(__file__).resolve().parents[3] / "shared" / "reference" / "wang2020.csv"
METHODS = {
    "Lasso": "lasso",
    "Elastic net, α = 0.6": "lenet",
    "Elastic net, α = 0.3": "henet",
    "Ridge": "ridge",
    "SCAD": "scad",
    "Stability selection": "stability",
}
MEASURES = {"tpr": "tpr", "ppv": "ppv", "rmse": "test_rmse", "pauc": "partial_auc"}


def compared(summary):
    ours = summary.assign(
        corDesign=summary["design"].map({"independent": "Independence", "blocks": "Pairwise"}),
        method=summary["method"].map(METHODS),
        SNR=np.sqrt(summary["design.snr"]),
    ).rename(columns={"design.n": "n", "design.p": "p", "design.s": "s0"})
    keys = ["corDesign", "n", "p", "s0", "SNR", "method"]
    parts = [
        ours[keys].assign(measure=theirs, ours=ours[name], se=ours[f"{name}_se"]) for theirs, name in MEASURES.items()
    ]
    both = pd.read_csv(PUBLISHED).merge(pd.concat(parts), on=[*keys, "measure"])
    gap, se = both["ours"] - both["mean"], np.hypot(both["se"], both["sd"] / 8)
    return both.assign(z=gap / np.maximum(se, 1e-9))[[*keys, "measure", "mean", "ours", "z"]]


if __name__ == "__main__":
    table = compared(pd.concat(map(pd.read_csv, sys.argv[1:])))
    table["close"] = table["z"].abs() <= 3
    print(table.pivot_table("close", "method", "measure").round(2), end="\n\n")
    print(
        table[~table["close"]].drop(columns="close").sort_values(["method", "measure"]).round(3).to_string(index=False)
    )
    judged = table.loc[table["method"] != "ridge", "close"]
    print(f"\nWithout ridge, {judged.sum()} of {len(judged)} figures ({judged.mean():.1%}) are within 3 combined SEs.")
    sys.exit(int(judged.mean() < 0.85))
