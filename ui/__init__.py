"""The Streamlit app. It draws and it writes labels; it never imports torch."""
