"""A local HTTP server that answers as MediaWiki's action API does, in format version 1."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

DRUG = "A drug is a substance that changes how a body works."
PAGES = {
    ("en", "Drug"): f"{DRUG} Many are taken as tablets.\nA second paragraph.",
    ("en", "Side effect"): "A side effect (; ) is an unintended effect, e.g. a rash. It may pass.",
    ("en", "Mercury"): "Mercury most commonly refers to:",
    ("en", "Mercury (element)"): "Mercury is a liquid metal. It is toxic.",
    ("en", "Mercury (planet)"): "Mercury is the planet nearest the Sun.",
    ("de", "Drug"): "Drug ist das englische Wort für Arzneimittel. Es ist kurz.",
}
REDIRECTS = {"Medicine": "Drug"}
DISAMBIGUATIONS = {"Mercury"}


class MediaWiki(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.gate = threading.Event()  # clear it to hold the answers back
        self.reset()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def reset(self):
        self.requests = []
        self.canned = None  # (status, body) to answer everything with
        self.gate.set()

    def handle_error(self, request, client_address):
        """A client that has given up waiting is no fault."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        self.server.requests.append(query)
        self.server.gate.wait(30)
        language = self.headers["Host"].split(".")[0]
        answer = _search if query.get("list") == "search" else _page
        status, body = self.server.canned or (200, json.dumps({"query": answer(language, query)}))
        self.send_response(status)
        self.send_header("Retry-After", "3600")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def _search(language, query):
    stem = query["srsearch"].lower()[:4]
    titles = [title for code, title in PAGES if code == language and stem in title.lower()]
    hits = [{"ns": 0, "title": title, "pageid": n + 1} for n, title in enumerate(titles)]
    return {"searchinfo": {"totalhits": len(hits)}, "search": hits}


def _page(language, query):
    title = query["titles"][0].upper() + query["titles"][1:]
    if "redirects" in query:
        title = REDIRECTS.get(title, title)
    if (language, title) not in PAGES:
        return {"pages": {"-1": {"ns": 0, "title": title, "missing": ""}}}
    page = {"pageid": 7, "ns": 0, "title": title}
    wanted = query["prop"].split("|")
    if "extracts" in wanted:
        text = PAGES[language, title]
        page["extract"] = text if "explaintext" in query else f"<p>{text}</p>"
    if "pageprops" in wanted and title in DISAMBIGUATIONS:
        page["pageprops"] = {"disambiguation": ""}
    return {"pages": {"7": page}}
