"""Firefox keeps a storage for each file, where Chromium has one for all files."""

import json
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from talkturn.cli import main

ENTER = "\ue007"
REVIEWED = "all('.turn:has(.reviewed)').map((turn) => +turn.id.slice(5))"
VISIT = Path(__file__).parents[1] / "stored" / "1" / "visit.txt"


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


def test_a_review_outlasts_firefox_an_edit_and_a_namesake(tmp_path):
    def analyse(**transcripts):
        """The page of a/visit.txt."""
        paths = [tmp_path / folder / "visit.txt" for folder in transcripts]
        for path, text in zip(paths, transcripts.values(), strict=True):
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8")
        out = tmp_path / "results"
        assert main(["analyze", *map(str, paths), "--pipeline", "sm", "--out", str(out)]) == 0
        (page,) = (
            p for p in out.glob("conversations/*.html") if "sertraline" in p.read_text("utf-8")
        )
        return page

    visit = VISIT.read_text(encoding="utf-8")
    with firefox(tmp_path / "profile") as browser:
        browser.open(analyse(a=visit))
        browser.press("r", *[ENTER] * 8)
        assert browser.evaluate(REVIEWED) == list(range(8))
        assert "sertraline" not in browser.evaluate("JSON.stringify(localStorage)")
    edited = visit.replace("Doctor:", "Dr Lee:").replace("Yes,", "Yes").replace("three", "four")
    with firefox(tmp_path / "profile") as browser:
        browser.open(analyse(a=edited, b="Doctor: Any pain?\nPatient: None at all."))
        assert browser.evaluate(REVIEWED) == [0, *range(2, 8)]
        assert browser.evaluate("one('#unmatched li').textContent").startswith("Turn 1:")
        assert browser.evaluate("one('#moved').hidden")
        moved = shutil.move(tmp_path / "results", tmp_path / "moved")
        browser.open(next(Path(moved).glob("conversations/*.html")))
        assert browser.evaluate(REVIEWED) == []
        assert not browser.evaluate("one('#moved').hidden")
