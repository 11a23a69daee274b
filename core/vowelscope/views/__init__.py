"""Data in; a Plotly figure, an HTML view or a sentence out. It serves pages and reports alike."""
