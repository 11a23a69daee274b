"""Shared widgets and state: the only Streamlit in the package."""
