from corpus import sources


def test_only_tagged_lines_with_text_are_turns():
    dialogue = "hi , how are you ?\n[doctor]\n[patient] fine .\nuntagged\n[patient_guest] no ."
    assert [(turn.speaker, turn.text) for turn in sources.tagged_lines(dialogue)] == [
        ("patient", "fine ."),
        ("patient_guest", "no ."),
    ]


def test_a_video_with_a_ten_rater_transcript_is_held_out_whole(tmp_path):
    assert sources.hashed_split("v") != "test"
    (tmp_path / "annomi").mkdir()
    rows = "transcript_id,video_url,interlocutor,utterance_text\n7,v,client,Hi\n8,v,therapist,Hi\n"
    (tmp_path / "annomi" / "AnnoMI-simple.csv").write_text(rows)
    records = list(sources.annomi(tmp_path))
    assert [(record.conversation.id, record.split) for record in records] == [
        ("annomi/7", "test"),
        ("annomi/8", "test"),
    ]
    assert records[0].conversation.turns[0].columns["interlocutor"] == "client"
