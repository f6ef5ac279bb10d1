"""Remake conversation.png: run `python docs/images/screenshot.py` with chromium on PATH."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

import talkturn
from talkturn.report.conversation import conversation_page

HERE = Path(__file__).resolve().parent
WIDTH = 1240

nlp = talkturn.load()
(conversation,) = talkturn.read(HERE.parents[1] / "examples" / "counselling.txt")
html = conversation_page(nlp(talkturn.make_doc(nlp, conversation)))
with sync_playwright() as driver:
    browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": WIDTH, "height": 2400})
    page.set_content(html)
    bottom = page.evaluate("document.getElementById('summary').getBoundingClientRect().bottom")
    clip = {"x": 0, "y": 0, "width": WIDTH, "height": bottom + 12}
    page.screenshot(path=HERE / "conversation.png", clip=clip)
