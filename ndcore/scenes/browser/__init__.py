"""The live chart's script and style, as the dashboard, the report and the static site all use them."""

from importlib.resources import files

# They share one scope. The last defines ``draw``.
_PARTS = ("common", "slider", "pointer", "saving", "plot", "tools", "case", "quiz", "view")


def live_script() -> str:
    return "\n".join(files(__name__).joinpath(f"{part}.js").read_text("utf-8") for part in _PARTS)


def live_style() -> str:
    return files(__name__).joinpath("live.css").read_text("utf-8")


def plotly_script() -> str:
    return files("plotly").joinpath("package_data", "plotly.min.js").read_text("utf-8")
