import subprocess
import sys
from pathlib import Path

# Sockets are replaced by a recorder, so nothing can leave even if this fails.
FOREIGN_ORIGIN = """
import socket, app
from streamlit.web.server.server_util import is_url_from_allowed_origins

tried = []
def refuse(*args, **kwargs):
    tried.append(args)
    raise OSError
socket.socket.connect = socket.getaddrinfo = refuse
print(is_url_from_allowed_origins("http://elsewhere.invalid"), tried)
"""


def test_a_foreign_page_is_refused_without_asking_any_other_host():
    printed = subprocess.check_output(
        [sys.executable, "-c", FOREIGN_ORIGIN], cwd=Path(__file__).parents[2], text=True
    )
    assert printed.strip() == "False []"
