_target_: shrinklab.estimators.methods.concave.mcp
label: MCP
help: Zhang's minimax concave penalty, whose shrinkage falls evenly to none.
