"""What theory says of a fit to Gaussian rows: exactly, or in the limit as n and p grow together."""
