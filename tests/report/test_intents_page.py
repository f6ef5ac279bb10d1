from dataclasses import replace
from pathlib import Path

import pytest

from talkturn.intents.analysis import analyse
from talkturn.intents.loading import load_clusterer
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
