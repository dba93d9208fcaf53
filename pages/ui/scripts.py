"""The pages' scripts, compressed once for all visitors. Streamlit would send its own as they are."""

import gzip
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from zlib import crc32

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ndcore.scenes.browser import live_script

_LIVE = f"{live_script()}\nexport {{ draw }};".encode()
# Relative addresses, matched under any prefix, so that they also work behind a proxy.
PLOTLY_URL, LIVE_URL = f"ndcore-plotly-{version('plotly')}.js", f"ndcore-live-{crc32(_LIVE):x}.js"
_TYPES = {".js": "text/javascript", ".css": "text/css"}


@cache
def _readers() -> dict[str, Callable[[], bytes]]:
    own = Path(str(files("streamlit")), "static", "static")
    found = {path.name: path.read_bytes for kind in ("js", "css") for path in (own / kind).glob("*")}
    plotly = files("plotly") / "package_data" / "plotly.min.js"
    return {**found, PLOTLY_URL: plotly.read_bytes, LIVE_URL: lambda: _LIVE}


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(_readers()[name](), 7)


def _send(request: Request) -> Response:
    if (name := request.url.path.rpartition("/")[2]) not in _readers():
        return Response(status_code=404)
    # Each name has its version or hash in it.
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    kind = _TYPES.get(Path(name).suffix)
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(_readers()[name](), 200, headers, kind)
    return Response(compressed(name), 200, headers | {"Content-Encoding": "gzip"}, kind)


ROUTES = [
    Route(f"/{{prefix:path}}{end}", _send)
    for end in (PLOTLY_URL, LIVE_URL, "static/js/{name}", "static/css/{name}")
]
