"""What the server keeps of a visitor's work, the way to make it forget, and the notice when it is gone."""

import streamlit as st

from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.desk import KEEP_HOURS, MOST_GB, desk
from pages.ui.state.tab import opening_file
from pages.ui.state.upload import use_upload
from pages.ui.text import say

KEPT = (
    f"Your files and settings stay in this server's memory, for this tab alone, until {KEEP_HOURS} hours "
    f"after you last use it. Past {MOST_GB} GB in all, the longest unused go first. To keep work, save it."
)
_GONE = {
    "lost": "Your files and edits are gone: the server was restarted or ran out of room, or "
    f"{KEEP_HOURS} hours passed.",
    "forgotten": "Your files and edits are forgotten.",
}


def forget_button() -> None:
    if desk().holds_work:
        st.button("Forget my files", on_click=desk().clear, args=("forgotten",), icon=":material/delete:")
        st.caption(KEPT)


def changed_notice(work: PageAnalysis) -> None:
    """Say when the pages no longer show the decision of the saved file that is in use."""
    if work.upload and work.stored and work.specification != work.stored.specification:
        with st.container(horizontal=True, vertical_alignment="center"):
            say(
                "You have changed the saved analysis. The pages show your changes, not the saved decision.",
                "small",
            )
            st.button("Back to the saved decision", on_click=use_upload, args=(work.upload,))


def _go_on() -> None:
    desk().gone = None
    if (file := opening_file()) and file.result:
        desk().opening = file
        use_upload(file)


def gone_notice(on_data_page: bool) -> None:
    """Stands in place of the page, so that no other data is taken for the visitor's."""
    say(f"{_GONE[desk().gone or 'lost']} Open your saved analysis, or upload your file again.", "warning")
    with st.container(horizontal=True, vertical_alignment="center"):
        if not on_data_page:
            st.page_link(st.session_state.pages["data"], label="Go to Data", icon=":material/arrow_forward:")
        st.button(f"Go on with the {'opening file' if opening_file() else 'bundled data'}", on_click=_go_on)
