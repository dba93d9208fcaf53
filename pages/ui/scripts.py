"""Plotly's and Streamlit's scripts, compressed once for all visitors. Streamlit sends its own as they are."""

import gzip
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

# A relative address, matched under any prefix, so that it also works behind a proxy.
PLOTLY_URL = f"ndcore-plotly-{version('plotly')}.js"
_TYPES = {".js": "text/javascript", ".css": "text/css"}


@cache
def _known() -> dict[str, Path]:
    own = Path(str(files("streamlit")), "static", "static")
    plotly = Path(str(files("plotly")), "package_data", "plotly.min.js")
    return {path.name: path for kind in ("js", "css") for path in (own / kind).glob("*")} | {
        PLOTLY_URL: plotly
    }


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(_known()[name].read_bytes(), 6)


def _send(request: Request) -> Response:
    name = request.path_params.get("name", PLOTLY_URL)
    if (path := _known().get(name)) is None:
        return Response(status_code=404)
    # Each name has its version or hash in it.
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(path.read_bytes(), headers=headers, media_type=_TYPES.get(path.suffix))
    return Response(compressed(name), 200, headers | {"Content-Encoding": "gzip"}, _TYPES.get(path.suffix))


ROUTES = [
    Route(f"/{{prefix:path}}{end}", _send) for end in (PLOTLY_URL, "static/js/{name}", "static/css/{name}")
]
