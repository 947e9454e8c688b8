number: 11
title: Ridge has a closed form
statement: On centred data, (XᵀX + λI)⁻¹Xᵀy minimises RSS + λ‖w‖².
identity: shrinklab.bench.books.shrinkage.identities.ridge.ridge_closed_form
