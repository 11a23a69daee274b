"""Who may see a page. Every page asks, since Streamlit can run one without app.py."""

from urllib.parse import urlsplit

import streamlit as st

from vowelscope.dashboard.hosting import Hosting, is_loopback


def require_access(hosting: Hosting) -> None:
    if hosting.allowed_emails:
        _require_login(hosting)
    elif not hosting.public_demo and not _is_local():
        st.error(
            "This study is open only on its own machine. To share it, "
            "use `vowelscope serve` with a login, or with `--demo`."
        )
        st.stop()


def _is_local() -> bool:
    """Both the socket and the name asked for: a web page can point its own name at loopback."""
    if not st.context.headers:  # no connection at all: the page is being run by a test
        return True
    host = st.context.headers.get("Host", "")
    return is_loopback(st.get_option("server.address")) and is_loopback(urlsplit(f"//{host}").hostname)


def _require_login(hosting: Hosting) -> None:
    if not st.user.get("is_logged_in"):
        st.title("Vowelscope")
        st.write("This study holds health data. Log in to open it.")
        st.button("Log in", on_click=st.login, type="primary")
        st.stop()
    if not hosting.admits(st.user):
        st.error("Your address is not on this study's list, or is not verified by your provider.")
        st.button("Log out", on_click=st.logout)
        st.stop()
