import streamlit as st

from spanseed.ui.server import ROUTES, SCRIPT

app = st.App(SCRIPT, routes=ROUTES)  # `streamlit run` looks in this file for this very call
