"""Documents, tables and figures as HTML, Markdown, LaTeX, CSV, SVG and terminal text."""
