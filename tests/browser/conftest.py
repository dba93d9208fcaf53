import pytest

from benchmarks.driving import chromium, serve
from tests.browser.visitor import Visitor


@pytest.fixture(scope="package")
def server():
    with serve() as running:
        yield running
        log = running.log.read_text()
        assert "Traceback" not in log, log[log.find("Traceback") :][:4000]


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def new_visitor(browser, server):
    """Each has a browser profile of their own. None may meet an error or ask another host for anything."""
    visitors = []

    def arrive(url=server.url, **options):
        visitors.append(Visitor(browser, url, **options))
        return visitors[-1]

    yield arrive
    faults = [fault for visitor in visitors for fault in visitor.leave()]
    assert faults == []


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
