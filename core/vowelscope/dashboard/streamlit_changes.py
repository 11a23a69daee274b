"""Where Streamlit is made to behave otherwise. It has no settings for these, so it is pinned to one minor version."""

from functools import cache

from streamlit import net_util
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime.app_session import AppSession

HAS_RUN = "has-run"  # each page sets it in its session


@cache
def change_streamlit() -> None:
    _never_look_up_own_address()
    _keep_presses_after_a_restart()


def _never_look_up_own_address() -> None:
    """Streamlit asks an outside host for it, to print at the start and to judge a socket's origin."""
    net_util.get_external_ip = cache(lambda: None)
    net_util.get_internal_ip = lambda: None


def _keep_presses_after_a_restart() -> None:
    """A browser that reconnects may get a new session, and Streamlit drops all that is sent to a fragment of the old.

    So until the new session has run, a request runs the whole page, with the values that it carries.
    """
    request_rerun = AppSession.request_rerun

    def request_whole_page_first(self: AppSession, client_state: ClientState | None) -> None:
        if client_state and HAS_RUN not in self.session_state:
            client_state.ClearField("fragment_id")
        request_rerun(self, client_state)

    AppSession.request_rerun = request_whole_page_first  # type: ignore[method-assign]
