"""Claims and books as data: their files, the rules that judge them, and their evidence. It knows no particular book."""
