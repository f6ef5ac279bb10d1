import pytest

pytest.importorskip("networkx")
pytest.importorskip("rouge_score")

from corpus.papers import summary_measures as measures
from corpus.papers.summary_comparison import summaries
from corpus.papers.summary_systems import (
    ASKED,
    SAID,
    graph_paths,
    paper_statements,
    paper_summaries,
    sumbasic,
)
from corpus.prepare.summary_notes import sections
from corpus.sources import Record
from talkturn import Conversation


def test_the_papers_graph_can_give_a_question_another_answer():
    ptsd = [ASKED, "diagnosed", "with", "ptsd", "ever", SAID, "no", "never", "at", "all"]
    anxiety = [ASKED, "seen", "for", "anxiety", "lately", SAID, "yes", "about", "a", "month", "ago"]
    paths = [path for path, _ in graph_paths([ptsd, anxiety])]
    assert ptsd in paths
    assert ptsd[:5] + anxiety[5:] in paths


def test_sumbasic_moves_on_from_words_that_it_has_used():
    statements = [[SAID, "pain"], [SAID, "pain"], [SAID, "pain"], [SAID, "cough"], [SAID, "cough"]]
    assert sumbasic(statements, 8) == [[SAID, "pain"], [SAID, "cough"]]


def test_the_papers_ilp_takes_one_path_from_each_slice(summarize, example):
    statements = paper_statements(summarize(example("checkup")), range(20))
    summaries = paper_summaries(statements, {}, 400)
    assert len(summaries["KiAS as published"]) == -(-len(statements) // 7)


def test_measures_on_cases_worked_by_hand():
    assert measures.flesch("The cat sat.") == pytest.approx(206.835 - 1.015 * 3 - 84.6)
    assert measures.highlight_recall("She has headaches.", ["Headache", "visual aura"]) == 50
    assert measures.rouge("left knee pain", "knee pain")["ROUGE-1"] == pytest.approx(80)


def test_a_note_is_cut_at_its_headings():
    note = "Cough for a week.\nPMH: asthma\nPHYSICAL EXAM\nClear lungs.\nPlan:\nRest."
    assert sections(Record(Conversation("a", []), "train", "a", {"note": note})) == {
        "Symptoms": "Cough for a week.",
        "History and lifestyle": "asthma",
        "Examination and results": "Clear lungs.",
        "Assessment and plan": "Rest.",
    }


def test_every_system_is_compared_within_the_budget(sm, example):
    rows = {name: rest for name, *rest in summaries(sm, sm(example("checkup")), "visit", 100)}
    assert len(rows) == 5
    assert all(0 < len(text.split()) <= 100 for text, _ in rows.values())
    assert rows["talkturn"][1] == 0 < rows["KiAS as published"][1]
