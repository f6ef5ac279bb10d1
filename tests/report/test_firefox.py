"""Firefox keeps a storage for each file, where Chromium has one for all files."""

import json
import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from talkturn.report.conversation import conversation_page

ENTER = "\ue007"
REVIEWED = "all('.reviewed').map((chip) => chip.closest('.turn').id)"


class Firefox:
    """A few commands of WebDriver BiDi. Playwright cannot drive a stock Firefox."""

    def __init__(self, socket):
        self.socket = socket
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self.socket.recv(timeout=120))
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, path):
        self.send(
            "browsingContext.navigate", context=self.context, url=path.as_uri(), wait="complete"
        )

    def press(self, *keys):
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": actions}
        self.send("input.performActions", context=self.context, actions=[keyboard])

    def evaluate(self, expression):
        result = self.send(
            "script.evaluate",
            expression=f"JSON.stringify({expression})",
            target={"context": self.context},
            awaitPromise=False,
        )
        return json.loads(result["result"]["value"])


@contextmanager
def firefox(profile):
    client = pytest.importorskip("websockets.sync.client", reason="this test needs websockets")
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("this test needs firefox on PATH")
    profile.mkdir(exist_ok=True)
    # Under remote control Firefox would give all files one storage, which no user's does.
    (profile / "user.js").write_text('user_pref("security.fileuri.strict_origin_policy", true);')
    command = [
        program,
        "--headless",
        "--offline",
        "--profile",
        profile,
        "--remote-debugging-port=0",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            address = next(
                found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line))
            )
            with client.connect(f"{address}/session", proxy=None) as socket:
                browser = Firefox(socket)
                yield browser
                browser.send("browser.close")
            process.communicate(timeout=60)
        finally:
            process.kill()


def test_a_review_outlasts_firefox_an_edit_and_a_new_file_name(make_visit, tmp_path):
    def page(file_name, *name, **changes):
        path = tmp_path / file_name
        path.write_text(conversation_page(make_visit(*name, **changes)), encoding="utf-8")
        return path

    with firefox(tmp_path / "profile") as browser:
        browser.open(page("visit.html"))
        browser.press("r", ENTER)
        assert browser.evaluate(REVIEWED) == ["turn-5"] * 2
        assert "drinking" not in browser.evaluate("document.cookie + JSON.stringify(localStorage)")
    with firefox(tmp_path / "profile") as browser:
        browser.open(page("visit.html", edits={0: "How have you slept?"}, names=["A", "B"]))
        assert browser.evaluate(REVIEWED) == ["turn-5"] * 2
        browser.press("r", ENTER, "u")
        browser.open(page("a-visit.html", "a/visit"))
        assert browser.evaluate(REVIEWED) == ["turn-5"] * 2
        browser.open(page("b-visit.html", "b/visit", edits={1: "I sleep like a log at night."}))
        assert browser.evaluate(REVIEWED) == []
