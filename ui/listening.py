"""Where the server listens, and the address at which people reach it."""

import ipaddress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from spanseed.engine.errors import SpanseedError

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True, kw_only=True)
class Listening:
    """One that would put texts or sign-in links on a network unprotected cannot be made."""

    team: bool = False
    host: str = LOOPBACK
    cert: Path | None = None
    key: Path | None = None
    proxy: str | None = None  # the address of a proxy that provides TLS
    name: str | None = None  # on the certificate, if that is not `host`

    def __post_init__(self) -> None:
        is_local = self.host == "localhost" or bool((ip := _ip(self.host)) and ip.is_loopback)
        if not self.team and (not is_local or self.cert or self.key or self.proxy or self.name):
            raise SpanseedError("Serving other computers needs --team, so that people sign in.")
        if bool(self.cert) != bool(self.key):
            raise SpanseedError("TLS needs both --cert and --key.")
        if not (is_local or self.cert or self.proxy):
            raise SpanseedError(
                "Listening beyond this computer needs TLS (--cert and --key), "
                "or a proxy that provides it (--proxy https://NAME)."
            )
        parts = urlsplit(self.proxy or "https://any")
        if parts.scheme != "https" or not parts.hostname or parts.path.strip("/"):
            raise SpanseedError("--proxy takes the address that people open, such as https://NAME.")
        if not (self.proxy or self.name) and (ip := _ip(self.host)) and ip.is_unspecified:
            raise SpanseedError(
                f"With --host {self.host}, give the certificate’s name with --name."
            )
        for file in filter(None, [self.cert, self.key]):
            file.stat()

    def url(self, port: int) -> str:
        """As a browser writes it in the header Origin."""
        name = self.name or self.host
        own = f"{'https' if self.cert else 'http'}://{f'[{name}]' if ':' in name else name}:{port}"
        url = (self.proxy or own).rstrip("/").lower()
        return url.removesuffix(":443" if url.startswith("https") else ":80")

    def config(self, port: int) -> dict[str, Any]:
        """For Streamlit."""
        config = {"server.address": self.host, "server.port": port}
        if (name := urlsplit(self.url(port)).hostname) != LOOPBACK:
            config["server.allowedHosts"] = [name, "localhost", LOOPBACK]
            config["browser.serverAddress"] = name
        if self.cert:
            config |= {"server.sslCertFile": str(self.cert), "server.sslKeyFile": str(self.key)}
        if self.team:  # a traceback names the server's folders
            config |= {"client.showErrorDetails": "none", "logger.hideWelcomeMessage": True}
        return config


def _ip(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
