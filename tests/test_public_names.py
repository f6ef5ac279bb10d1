"""The reference page's names exist, and so do those that the docs of 0.1.0 imported."""

import importlib
import re
from pathlib import Path

import pytest

REFERENCE = (Path(__file__).parent.parent / "docs" / "api.md").read_text("utf-8")
RELEASED = """
    component.ConversationPipe features.turn_features transcript.get_column transcript.set_column
    readers.read_all readers.read_table intents.loading.load_clusterer intents.tables.read_messages
    mi.coded_tables.read_coded mi.scores.score_codes mi.sequences.association mi.table.fidelity_row
    mi.sequences.transition_table mi.live.LiveConversation evaluation.agreement.measure_agreement
    report.records.to_record report.records.read_records report.conversation.conversation_page
    report.frames.to_frames phq9.word_semantic_scores
"""


def referenced():
    module = None
    for row in REFERENCE.split("| does |")[1].split("\n\n")[0].splitlines()[2:]:
        first, names = (re.findall(r"`([\w.]+)`", cell) for cell in row.split("|")[1:3])
        module = first[0] if first else module
        yield from (f"{module}.{name}" for name in names)


@pytest.mark.parametrize("path", [*referenced(), *(f"talkturn.{n}" for n in RELEASED.split())])
def test_the_name_can_be_imported(path):
    module, _, name = path.rpartition(".")
    if module == "talkturn.spark":
        pytest.importorskip("pyspark")
    assert hasattr(importlib.import_module(module), name)
