import json

from talkturn.cli import main
from talkturn.report.records import to_record

MARKUP = "</title></script><img src=x>"


def test_the_page_plots_groups_and_each_clinician_over_time(open_page, make_visit, tmp_path):
    with (tmp_path / "results.jsonl").open("w") as file:
        for n in range(12):
            record = to_record(make_visit(f"v{n}{MARKUP}"))
            record["mi"]["reflection_to_question"] = 5 * (n < 6) + n / 10
            arm = MARKUP if n < 6 else "control"
            record["metadata"] = {
                "arm": arm,
                "therapist": f"T{n // 3}",
                "date": f"2026-01-{20 - n:02}",
            }
            print(json.dumps(record), file=file)
    assert main(["compare", str(tmp_path), "--by", "arm"]) == 0
    page = open_page(tmp_path / "compare-arm.html")
    assert page.locator("img").count() == 0
    [finding] = page.locator("#clear li").all_inner_texts()
    assert f"Reflection to question ratio: 5.25 in {MARKUP}, against 0.85 in control" in finding
    assert page.locator(".strip").first.locator("circle").count() == 12
    lines = page.locator("#time tbody tr")
    assert lines.count() == 4
    dots = lines.first.locator("svg").first.locator("title").all_text_contents()
    assert dots == ["2026-01-18: 5.20", "2026-01-19: 5.10", "2026-01-20: 5.00"]
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
