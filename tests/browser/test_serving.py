import socket
import socketserver
import subprocess
import sys
import threading
import venv
from contextlib import contextmanager, suppress
from pathlib import Path
from sysconfig import get_path

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.driving import APP, serve
from tests.browser.visitor import wait_for

ROOT = Path(__file__).parents[2]
# It takes minutes, so that it cannot end by itself within the grace that a closed tab gets.
LONG = "/?dataset=waveform&learner=blend&folds=20&repeats=10&seed={}"


def logged(server, word, seed):
    lines = server.log.read_text().splitlines()
    return [line for line in lines if word in line and f"'blend', {seed}, 20, 10)" in line]


def jobs(server, word, seed):
    return len(logged(server, word, seed))


def worker_of(server, seed):
    wait_for(lambda: jobs(server, "started", seed))
    return psutil.Process(int(logged(server, "started", seed)[-1].split()[-1]))


def start_long_job(visitor, seed):
    visitor.page.goto(visitor.url + LONG.format(seed))
    anyway, cancel = (visitor.page.get_by_role("button", name=name) for name in ("Train anyway", "Cancel"))
    expect(anyway.or_(cancel)).to_be_visible()
    if anyway.count():
        anyway.click()
    expect(visitor.page.get_by_test_id("stProgress")).to_be_visible()


def test_training_is_shared_survives_other_widgets_and_can_be_cancelled(new_visitor, server):
    first, second, third = new_visitor(), new_visitor(), new_visitor()
    start_long_job(first, 1)
    start_long_job(second, 1)
    first.page.get_by_text("Present", exact=True).click()
    expect(first.page.get_by_test_id("stSidebar")).to_have_count(0)
    third.open("/?dataset=glass")
    expect(third.figure("recall")).to_be_visible()
    first.page.get_by_role("button", name="Cancel").click()
    first.sees("cancelled")
    assert (jobs(server, "started", 1), jobs(server, "stopped", 1)) == (1, 0)
    second.page.get_by_role("button", name="Cancel").click()
    wait_for(lambda: jobs(server, "stopped", 1) == 1)
    first.page.get_by_role("button", name="Start again").click()
    wait_for(lambda: jobs(server, "started", 1) == 2)
    first.page.get_by_role("button", name="Cancel").click()
    wait_for(lambda: jobs(server, "stopped", 1) == 2)


def test_a_closed_tab_frees_its_work(visitor, server):
    start_long_job(visitor, 2)
    worker = worker_of(server, 2)
    visitor.page.close()
    wait_for(lambda: jobs(server, "stopped", 2) == 1)
    wait_for(lambda: not worker.is_running())


def test_a_dropped_connection_does_not_restart_training(new_visitor, server):
    visitor = new_visitor()
    visitor.page.add_init_script(
        "WebSocket = class extends WebSocket { constructor(...a) { super(...a); window.socket = this; } }"
    )
    start_long_job(visitor, 3)
    visitor.context.set_offline(True)
    visitor.page.evaluate("socket.close()")
    visitor.page.wait_for_timeout(1500)
    visitor.context.set_offline(False)
    visitor.page.wait_for_function("socket.readyState === 1")
    visitor.page.wait_for_timeout(1500)
    assert (jobs(server, "started", 3), jobs(server, "stopped", 3)) == (1, 0)
    visitor.page.get_by_role("button", name="Cancel").click()
    wait_for(lambda: jobs(server, "stopped", 3) == 1)


def test_after_a_worker_dies_one_can_try_again(new_visitor):
    with serve() as own:
        visitor = new_visitor(own.url)
        start_long_job(visitor, 4)
        visitor.page.wait_for_timeout(1500)
        worker_of(own, 4).kill()
        visitor.page.get_by_role("button", name="Try again").click()
        wait_for(lambda: jobs(own, "started", 4) == 2)
        visitor.page.close()


def test_only_this_machine_can_connect(server):
    listening = [c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"]
    assert listening == ["127.0.0.1"]


@contextmanager
def relay_to(port):
    """A proxy on another local port."""

    def pump(source, sink):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as upstream:
                threading.Thread(target=pump, args=(self.request, upstream), daemon=True).start()
                pump(upstream, self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield proxy.server_address[1]
        proxy.shutdown()


def test_it_works_behind_a_proxy_under_a_sub_path(new_visitor):
    command = (*APP[:-1], "--base-path", "/class/sets", "--allow-host", "school.localhost", "--port")
    with serve(command, "/class/sets") as inner, relay_to(int(inner.url.split(":")[2].split("/")[0])) as port:
        visitor = new_visitor(f"http://school.localhost:{port}/class/sets")
        visitor.open("/bands?beta=2")
        expect(visitor.chart("band").locator(".main-svg").first).to_be_visible()
        visitor.go("Data")
        visitor.use(visitor.download("Sample file"))
        visitor.go("Explore")
        visitor.has_beta("2")
        assert all(url.startswith((visitor.url, "blob:", "data:")) for url in visitor.requests)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_works_outside_the_checkout(new_visitor, tmp_path, origin):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    target = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
        (target,) = tmp_path.glob("*.whl")
    home = tmp_path / "venv"
    venv.create(home)
    scripts, packages = (Path(get_path(name, "venv", {"base": home})) for name in ("scripts", "purelib"))
    subprocess.run([*pip, "--python", home, "install", "--no-deps", target], check=True)
    # The dependencies are borrowed, which saves downloading them again. The checkout is not on this path.
    (packages / "dependencies.pth").write_text(get_path("purelib"))

    ndcore = str(scripts / "ndcore")
    printed = subprocess.run(
        [ndcore, "sweep", "yeast"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert printed.stdout.startswith("beta,f1,f2,precision,recall")
    assert len(printed.stdout.splitlines()) == 82
    with serve((ndcore, "app", "--no-browser", "--port")) as installed:
        visitor = new_visitor(installed.url)
        visitor.open()
        expect(visitor.chart("curves").locator(".main-svg").first).to_be_visible()
        assert any(
            str(home) in child.exe() + child.cmdline()[0]
            for child in psutil.Process(installed.pid).children()
        )
