"""The two routes through the pages, and the way on from each page."""

import streamlit as st

ROUTES = {
    "Learn": ("explore", "bands", "regions", "lessons", "paper"),
    "Decide on your data": ("data", "explore", "choose", "compare", "predict", "check"),
}


def next_pages(name: str) -> None:
    """For each route that this page is on, a link to the next.

    A route's last page leads to the other route.
    """
    pages = st.session_state.pages
    with st.container(horizontal=True, key="next"):
        for route, names in ROUTES.items():
            if name in names[:-1]:
                following = pages[names[names.index(name) + 1]]
            elif name not in names and any(name == each[-1] for each in ROUTES.values()):
                following = pages[names[0]]
            else:
                continue
            st.page_link(
                following, label=f"{route}: on to **{following.title}**", icon=":material/arrow_forward:"
            )
