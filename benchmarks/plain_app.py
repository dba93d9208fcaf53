"""The rival of the page benchmark: ``st.slider`` and ``st.plotly_chart``, with Streamlit's defaults.

With no argument it has one chart of one line. Given a JSON file with the figures of each slider position, it
shows those; they are computed beforehand, so it pays only for sending and drawing them.
"""

import json
import sys
from pathlib import Path
from typing import Any

import streamlit as st


@st.cache_resource
def load(path: str) -> Any:
    return json.loads(Path(path).read_text(encoding="utf-8"))


st.set_page_config(layout="wide")
st.title("Plain")
stop = st.slider("β", 0, 40, 20)
line = {"data": [{"type": "scatter", "y": [i * stop % 200 for i in range(200)]}]}
figures = load(sys.argv[1])[stop] if sys.argv[1:] else [line]
for position, (column, figure) in enumerate(zip(st.columns(len(figures)), figures, strict=True)):
    column.plotly_chart(figure, key=f"chart-{position}")
