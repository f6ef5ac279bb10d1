import pytest

from talkturn import InputError
from talkturn.mi.codebook import Behavior, best_codebook, load_codebook


@pytest.mark.parametrize(
    ("name", "code", "group", "mi"),
    [
        ("talkturn", "question:open", "open_question", None),
        ("talkturn", "Therapist Input:advice", "therapist_input", None),
        ("misc", "adw", "persuade", "inconsistent"),
        ("misc", "REC+", "complex_reflection", None),
        ("misc", "N", "neutral", None),
        ("misc", "N+", "change", None),
        ("misc", "AB+", "change", None),
        ("misc", "AB-", "sustain", None),
        ("misc", "AC+", "change", None),
        ("misc", "AC-", "sustain", None),
        ("misc", "C+3", "change", None),
        ("misc", "TS–", "sustain", None),
        ("miti", "persuade with permission", "persuade_with_permission", None),
        ("miti", "Seek", "seek_collaboration", "consistent"),
        ("myscope", "OQECHT+", "open_question", None),
        ("myscope", "RCHT-C", "complex_reflection", None),
        ("myscope", "RCML+S", "simple_reflection", None),
        ("myscope", "CHT +", "change", None),
    ],
)
def test_built_in_codes(name, code, group, mi):
    assert load_codebook(name).find(code) == Behavior(group, mi)


@pytest.mark.parametrize(
    ("codes", "name"),
    [
        (["question", "change", None], "talkturn"),
        (["OQ", "SR", "R+", "FN"], "misc"),
        (["Q", "SR", "Seek"], "miti"),
        (["OQO", "CHT+", "HUPW"], "myscope"),
    ],
)
def test_the_codes_pick_their_codebook(codes, name):
    assert best_codebook(codes).name == name


def test_own_codebook_as_a_spreadsheet_saves_it(tmp_path):
    path = tmp_path / "ours.csv"
    text = "Our codes;;\n\nCode;Group;MI\nfrage*;Open question;\nlob;other;MI-consistent\n"
    path.write_text(text, encoding="utf-16")
    codebook = load_codebook(path)
    assert codebook.find_all(["Frage 2", "LOB", "tadel"]) == [
        Behavior("open_question"),
        Behavior("other", "consistent"),
        None,
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("b,questions,", "the group must be"),
        ("b,other,yes", "'mi' must be"),
        ("b,change,consistent", "only a clinician's"),
        ("A,other,", "another meaning"),
        (",other,", "empty"),
    ],
)
def test_a_faulty_codebook_names_the_line(tmp_path, row, cause):
    path = tmp_path / "ours.csv"
    path.write_text(f"code,group,mi\na,question,\n{row}\n")
    with pytest.raises(InputError, match=f"line 3: .*{cause}"):
        load_codebook(path)


def test_an_unknown_name_lists_the_built_in_ones():
    with pytest.raises(InputError, match="misc, miti"):
        load_codebook("mitti")
