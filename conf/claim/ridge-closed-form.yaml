number: 11
title: Ridge has a closed form
original: Setting the gradient to zero gives ridge in closed form, as (XᵀX + λI)⁻¹Xᵀy.
statement: On centred data, (XᵀX + λI)⁻¹Xᵀy minimises RSS + λ‖w‖².
identity: shrinklab.bench.books.shrinkage.identities.ridge.ridge_closed_form
figure: shrinklab.bench.books.shrinkage.exhibits.ridge.ridge_closed_form
