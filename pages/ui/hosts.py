"""What a visitor sees under a host name that the server was not told of. Streamlit leaves the page blank."""

from fnmatch import fnmatch

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

REFUSAL = """This ndcore server does not answer to the name {host}.

It answers only to names that it was given, so that no other web site can reach it through your browser.
Whoever runs it can start it in one of these ways:

    ndcore app --allow-host {host}
    streamlit run app.py --server.allowedHosts {host}
    STREAMLIT_SERVER_ALLOWED_HOSTS={host} streamlit run app.py
"""


class ExplainHosts:
    """Streamlit does the refusing. Only pages are replaced here, so a host's health checks still pass."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self.app
        if scope["type"] == "http" and "text/html" in (request := Request(scope)).headers.get("accept", ""):
            host = (request.url.hostname or "").rstrip(".")
            allowed = st.get_option("server.allowedHosts") or ["*"]
            if not any(fnmatch(host, name.strip().lower().rstrip(".")) for name in allowed):
                app = PlainTextResponse(REFUSAL.format(host=host), 403)
        await app(scope, receive, send)
