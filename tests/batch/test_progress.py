from talkturn.batch import progress


def test_a_terminal_sees_each_stage_and_is_left_clear(capsys):
    line = progress.StageProgress(redraw=True)
    line("Masking", 1_000, 2_000)
    line("Routing", 1, 2)
    line.close()
    drawn = capsys.readouterr().err.split("\r")
    assert list(filter(str.strip, drawn)) == ["Masking: 1,000 of 2,000", "Routing: 1 of 2"]
    assert drawn[-2:] == [" " * len("Routing: 1 of 2"), ""]


def test_a_log_gets_a_line_only_after_a_pause(capsys, monkeypatch):
    line = progress.FileProgress(2, redraw=False)
    line.advance("a.txt", failed=False)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    line.advance("b.txt", failed=False)
    line.close()
    [logged] = capsys.readouterr().err.splitlines()
    assert "50%  2 conversations" in logged
