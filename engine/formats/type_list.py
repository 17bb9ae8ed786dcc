"""`types.json`: a list of `{"name": ..., "description": ...}`."""

import json
from pathlib import Path

from spanseed.engine.errors import InputError
from spanseed.engine.formats.json_rows import pop
from spanseed.engine.io.files import File
from spanseed.engine.records import EntityType


def read(path: Path) -> list[EntityType]:
    source = str(path)
    try:
        items = json.loads(File.at(path).text(None))
    except json.JSONDecodeError as error:
        raise InputError(source, error.lineno, f"not valid JSON ({error.msg})") from None
    except (RecursionError, ValueError):
        raise InputError(source, None, "the JSON is nested too deeply or too long") from None
    return parse(items, source)


def parse(items: object, source: str) -> list[EntityType]:
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise InputError(source, None, 'expected a list of {"name": ..., "description": ...}')

    types = []
    for number, item in enumerate(items, start=1):
        name, description = pop(item, "name"), pop(item, "description") or ""
        if not (isinstance(name, str) and name.strip() and isinstance(description, str)):
            raise InputError(source, None, f'type {number} needs text for "name" and "description"')
        types.append(EntityType(name.strip(), description.strip()))
    return types
