"""Widgets on the Export page that start from the person's last choice."""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from spanseed.ui.widgets.text import showing_errors
from spanseed.workflows.projects import preferences
from spanseed.workflows.records import Project


class RememberedChoices:
    """The person's last choices, which are kept with the project."""

    def __init__(self, project: Project) -> None:
        self.project, self.values = project, preferences.export_choices(project)

    def choice(
        self,
        widget: Callable[..., Any],
        name: str,
        label: str,
        options: Iterable[Any],
        title: Callable[[Any], str],
        **more: Any,
    ) -> Any:
        options = list(options)
        place = options.index(self.values[name]) if self.values.get(name) in options else 0
        return widget(label, options, place, title, **self.keeping(name), **more)

    def keeping(self, name: str, options: object = "") -> dict[str, Any]:
        """When the `options` change, the widget starts again from what was kept."""
        key = f"export-{self.project.folder.name}-{name}{options}"

        @showing_errors()
        def save() -> None:
            preferences.remember_export_choice(self.project, name, st.session_state[key])

        return {"key": key, "on_change": save}
