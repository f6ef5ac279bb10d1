import shlex
import shutil
import subprocess
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from talkturn.cli import main
from talkturn.intents.analysis import analyse
from talkturn.intents.loading import load_clusterer
from talkturn.intents.results import Message
from talkturn.intents.tables import read_messages, read_renaming
from talkturn.report.intents_page import intents_page

EXPORT = Path(__file__).parents[2] / "examples" / "messages.csv"
MARKUP = "</title></script><img src=x>"


@pytest.fixture(scope="module")
def discover():
    clusterer = load_clusterer("sm")

    def discover_(messages):
        found = clusterer.fit(messages, clusters=10)
        return found, intents_page(found, analyse(found, clusterer.pretrained), title="export")

    return discover_


@pytest.fixture(scope="module")
def discovered(discover):
    return discover(read_messages(EXPORT))


def test_the_page_has_the_map_the_clusters_and_the_roles_terms(open_page, discovered):
    found, html = discovered
    page = open_page(html)
    assert page.locator("#map .point").count() == len(found.sample)
    assert sorted(page.locator("#map text").all_text_contents()) == list("0123456789")
    assert page.locator("#cluster-0 li").all_text_contents() == found.clusters[0].exemplars
    assert page.locator("#cluster-0 .chip").all_text_contents() == found.clusters[0].terms
    assert "thanks" in page.locator("#roles table").first.inner_text()


def test_searching_and_picking_narrow_the_map(open_page, discovered):
    page = open_page(discovered[1])
    shown = page.locator("#map .point:not(.faded)")
    page.fill("#search", "RESCHEDULE")
    assert ["reschedule" in text for text in shown.all_text_contents()] == [True, True]
    page.fill("#search", "")
    page.click('#sizes [data-cluster="3"] td')
    assert set(shown.evaluate_all("all => all.map(point => point.dataset.cluster)")) == {"3"}


def test_downloaded_names_are_read_back_and_cannot_be_lost_unawares(open_page, discovered):
    found, html = discovered
    page, name = open_page(html), '=1+1, "desk"'
    would_warn = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    assert not page.evaluate(would_warn)
    for cluster in (1, 4):
        page.fill(f"#cluster-{cluster} input", name)
    assert "merged with 4" in page.inner_text("#cluster-1")
    assert page.evaluate(would_warn)
    with page.expect_download() as download:
        page.click("#download")
    table = Path(download.value.path()).with_suffix(".csv")
    download.value.save_as(table)
    assert not page.evaluate(would_warn)
    assert "\"'=1+1" in table.read_text(encoding="utf-8")
    renaming = read_renaming(table)
    renaming.check(found.clusters)
    assert renaming.names == {c.id: name if c.id in (1, 4) else c.name for c in found.clusters}


def test_labels_are_scored_and_users_text_stays_text(open_page, discover):
    messages = [
        replace(message, text=message.text + MARKUP, label=message.label and message.label + MARKUP)
        for message in read_messages(EXPORT, label_column="label")
    ]
    page = open_page(discover(messages)[1])
    assert page.locator("img").count() == 0
    assert f"refill{MARKUP}" in page.inner_text("#labels")
    assert page.locator("#map title").first.text_content().endswith(MARKUP)


def test_with_labels_the_sizes_are_those_of_the_assignments(open_page, discover):
    found, html = discover(read_messages(EXPORT, label_column="label"))
    page, sizes = open_page(html), Counter(r["intent"] for r in found.results if r["intent"])
    rows = [row.split("\t") for row in page.locator("#sizes tbody tr").all_inner_texts()]
    assert {name: int(size) for name, size, _ in rows} == sizes
    page.click('#sizes [data-intent="refill_sent"] a')
    assert page.inner_text("#found").startswith(f"{sizes['refill_sent']} of")


def test_every_message_can_be_found_and_read(open_page, discover):
    folded = [Message(f"Please refill my {drug}", "patient") for drug in ("Zoloft", "warfarin")]
    found, html = discover([*read_messages(EXPORT), *folded])
    page = open_page(html)
    for message in folded:
        page.fill("#search", message.text)
        assert page.locator("#list span").all_text_contents() == [message.text]
        assert page.locator("#map .point:not(.faded)").count() == 1
    page.fill("#search", "")
    page.click("#cluster-0 .read")
    members = {
        m.text for m, r in zip(found.messages, found.results, strict=True) if r["cluster"] == 0
    }
    assert set(page.locator("#list span").all_text_contents()) == members
    assert len(members) > 5


def test_typed_names_merge_in_any_case_last_and_are_never_unknown(open_page, discovered):
    page = open_page(discovered[1])
    page.fill("#cluster-1 input", "Dosage")
    page.fill("#cluster-2 input", "dosage ")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    assert page.input_value("#cluster-1 input") == "Dosage"
    assert "merged with 2" in page.inner_text("#cluster-1")
    page.fill("#cluster-3 input", "Unknown")
    assert "choose another name" in page.inner_text("#cluster-3")
    assert page.is_disabled("#download")


@pytest.mark.parametrize("spreadsheet", [False, True])
def test_the_suggested_command_takes_the_names(open_page, tmp_path, monkeypatch, spreadsheet):
    if spreadsheet and not shutil.which("soffice"):
        pytest.skip("this needs LibreOffice")
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXPORT, "my export.csv")
    options = ["--pipeline", "sm", "--no-mask", "--automatic", "ok thanks$", "--out", "my results"]
    assert main(["intents", "my export.csv", *options]) == 0
    page = open_page(tmp_path / "my results/index.html")
    for cluster, name in enumerate(["Café dosage", "café  dosage", "=1+1"]):
        page.fill(f"#cluster-{cluster} input", name)
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as("clusters.csv")
    if spreadsheet:
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        # Semicolons and Windows-1252, as it saves in much of Europe.
        saving = ["--convert-to", "csv:Text - txt - csv (StarCalc):59,34,1", "--outdir", "saved"]
        opening = ["--infilter=CSV:44,34,76", "clusters.csv"]
        subprocess.run(["soffice", profile, "--headless", *saving, *opening], check=True)
        Path("saved/clusters.csv").replace("clusters.csv")
    assert main(shlex.split(page.inner_text("#rerun"))[1:]) == 0
    labels = load_clusterer("my results/pipeline").labels
    assert labels[:2] == ("Café dosage", "=1+1")


def test_the_page_with_labels_fits_a_phone(open_page, discover):
    _, html = discover(read_messages(EXPORT, label_column="label"))
    assert open_page(html, size=(390, 700)).evaluate("document.documentElement.scrollWidth") == 390
