"""A type's description from Wikipedia. Only the name that is looked up leaves the machine."""

import os
from dataclasses import dataclass
from urllib.parse import quote
from urllib.request import getproxies

import httpx
import regex
import wikipediaapi

from spanseed.engine.errors import SpanseedError
from spanseed.engine.io.background import in_background
from spanseed.engine.text.documents import from_text
from spanseed.storage import settings
from spanseed.storage.project import Project
from spanseed.storage.types import MAX_DESCRIPTION_LENGTH
from spanseed.version import VERSION

# Names a MediaWiki server to ask instead of wikipedia.org, such as a mirror inside a company.
MIRROR_VARIABLE = "SPANSEED_WIKIPEDIA_URL"
# With the value "off", Wikipedia is never asked.
SWITCH_VARIABLE = "SPANSEED_WIKIPEDIA"
OFF = "off"
LANGUAGES = {
    "en": "English", "simple": "Simple English", "ar": "العربية", "cs": "Čeština", "da": "Dansk",
    "de": "Deutsch", "el": "Ελληνικά", "es": "Español", "fa": "فارسی", "fi": "Suomi",
    "fr": "Français", "he": "עברית", "hi": "हिन्दी", "hu": "Magyar", "id": "Bahasa Indonesia",
    "it": "Italiano", "ja": "日本語", "ko": "한국어", "nl": "Nederlands", "no": "Norsk",
    "pl": "Polski", "pt": "Português", "ro": "Română", "ru": "Русский", "sv": "Svenska",
    "tr": "Türkçe", "uk": "Українська", "vi": "Tiếng Việt", "zh": "中文",
}  # fmt: skip

_DEADLINE_SECONDS = 4.0
_USER_AGENT = f"spanseed/{VERSION} (describes the entity types of a local labelling app)"
_CHOICES = 8
_REFUSALS = {
    403: "refused the request, or your network bars it.",
    429: "is getting too many requests from your network. Try again in a minute.",
}
_NOT_IN_TITLES = regex.compile(r"[\s_|#<>\[\]{}]+")


@dataclass(frozen=True)
class Article:
    title: str
    sentence: str
    url: str


@dataclass(frozen=True)
class Choices:
    """The name is ambiguous or has no page. These titles, if any, may be what was meant."""

    ambiguous: bool
    titles: list[str]


def is_allowed() -> bool:
    return os.environ.get(SWITCH_VARIABLE) != OFF


def language_of(project: Project) -> str:
    """The language that the project's types are looked up in, or `OFF`."""
    with project.reading() as db:
        return settings.get(db, "language", "en") if is_allowed() else OFF


def choose_language(project: Project, language: str) -> None:
    with project.writing() as db:
        settings.put(db, "language", language)


def look_up(name: str, language: str) -> Article | Choices:
    """Answers within the deadline, which a socket's timeout alone would not: DNS can hang too."""
    if not is_allowed():
        raise SpanseedError("Looking up Wikipedia is switched off.")
    if language not in LANGUAGES:
        raise SpanseedError(f"Unknown language “{language}”.")
    try:
        return in_background(lambda: _ask(name, language)).result(_DEADLINE_SECONDS)
    except wikipediaapi.WikiHttpError as error:
        cause = _REFUSALS.get(error.status_code, f"answered with error {error.status_code}.")
        raise SpanseedError(f"Wikipedia {cause} Type a description yourself.") from error
    # Besides its own errors, the library raises KeyError for an error in a 200 reply, and httpx
    # raises ValueError or ImportError for a proxy that it cannot use. None may stop the person.
    except Exception as error:
        raise SpanseedError(
            "Wikipedia did not answer. You may be offline. Type a description yourself."
        ) from error


def _ask(name: str, language: str) -> Article | Choices:
    title = _NOT_IN_TITLES.sub(" ", name).strip()
    if not title:
        return Choices(ambiguous=False, titles=[])
    with _transport() as transport:

        def client(**extra: str) -> wikipediaapi.Wikipedia:
            return wikipediaapi.Wikipedia(
                _USER_AGENT,
                language,
                extra_api_params=extra,
                max_retries=0,
                timeout=_DEADLINE_SECONDS,
                transport=transport,
            )

        # Titles are case-sensitive, and people write types as DRUG or Adverse Event.
        for spelling in dict.fromkeys([title, title.capitalize()]):
            page = client(
                prop="info|pageprops|extracts",
                ppprop="disambiguation",
                exintro="1",
                explaintext="1",
            ).page(spelling)
            if exists := page.exists():
                break
        ambiguous = exists and "disambiguation" in getattr(page, "pageprops", {})
        if exists and not ambiguous and (sentence := _first_sentence(getattr(page, "extract", ""))):
            url = f"https://{language}.wikipedia.org/wiki/{quote(page.title.replace(' ', '_'))}"
            return Article(page.title, sentence, url)
        found = client().search(title, limit=_CHOICES + 1).pages
        return Choices(ambiguous, [other for other in found if other != page.title][:_CHOICES])


def _first_sentence(extract: str) -> str:
    # Plain-text extracts keep the brackets of the pronunciations that they drop.
    text = regex.sub(r"\s*\([\s,;]*\)", "", extract)
    first = next(iter(from_text(text).sentences), None)
    return " ".join(text[first.start : first.end].split())[:MAX_DESCRIPTION_LENGTH] if first else ""


def _transport() -> httpx.HTTPTransport:
    if mirror := os.environ.get(MIRROR_VARIABLE):
        return _MirrorTransport(httpx.URL(mirror))
    proxy = getproxies().get("https")  # the library would ignore it
    return httpx.HTTPTransport(proxy=f"http://{proxy}" if proxy and "//" not in proxy else proxy)


class _MirrorTransport(httpx.HTTPTransport):
    """Connects to the mirror. The Host header still says which language is wanted."""

    def __init__(self, mirror: httpx.URL) -> None:
        super().__init__()
        self._mirror = mirror

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        request.url = request.url.copy_with(scheme=self._mirror.scheme, netloc=self._mirror.netloc)
        return super().handle_request(request)
