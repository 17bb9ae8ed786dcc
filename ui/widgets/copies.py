"""Downloading a whole project, and restoring one from an archive or a backup."""

from datetime import date
from functools import partial
from pathlib import Path

import streamlit as st

from spanseed.engine.io.files import File
from spanseed.ui import navigation
from spanseed.ui.widgets.download import download_button
from spanseed.ui.widgets.text import showing_errors
from spanseed.workflows.projects import catalog
from spanseed.workflows.records import Project
from spanseed.workflows.transfer import downloads

BACKUP_NOTICE = "A backup is taken first. You find it on the Projects page, under Copies."


@st.dialog("Copies of this project")
def copies(project: Project) -> None:
    st.write("An archive holds the texts, every label with its history, and the models.")
    name = f"{project.folder.name}-archive-{date.today()}.zip"
    download_button("Download archive", partial(downloads.archived, project), name)
    backups(project)


def backups(project: Project) -> None:
    if not (found := project.backups()):
        return
    key = f"backup-{project.folder.name}"
    chosen = st.selectbox("Backups", found, format_func=_title, key=key)
    if st.button("Restore as a new project", key=f"{key}-restore"):
        with showing_errors():
            navigation.enter(catalog.restore_project(chosen))


def restore_archive() -> None:
    with st.expander("Restore a project from an archive"):
        file = st.file_uploader("A ZIP that was downloaded under Copies", ".zip")
        if file and st.button("Restore project", type="primary"):
            with showing_errors():
                navigation.enter(catalog.restore_project(File.of(file.name, file.getvalue())))


def _title(backup: Path) -> str:
    day, _, rest = backup.stem.partition(" ")
    time, _, reason = rest.partition(" ")
    return f"{day} {time[:8].replace('.', ':')}, {reason}"
