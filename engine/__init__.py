"""Text, formats and models. No SQL and no Streamlit."""
