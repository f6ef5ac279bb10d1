import pytest

from talkturn.transcript import role_of
from talkturn.transcript.roles import personal_names
from talkturn.transcript.times import parse_time

NAMES = {
    "clinician": "doctor|Dr X|Dr. Mother|MD|D|T|THERAPIST|Counsellor|Clinician|Doctor_2|Doctor.|"
    "Ada Okoro, MD|Ann Bell RN|Jo Day, PT|Family doctor|Guest_clinician|Ann (nurse)|"
    "Doctor (to patient)|Ｄｏｃｔｏｒ",
    "patient": "patient|PT|P|Client|Participant|Patient 2|Sam (patient)|Patient (to daughter)",
    "other": "other|patient_guest|Guest_family_1|Patient's mother|Mother of patient|Interpreter|"
    "Tom (son)|Son|Ann's son",
    None: "SPEAKER_00|Ellie|P. Smith|Sam D|Jane Do|Son Nguyen|Sam (Guest)|Participant 2|C|Mr Bell|",
}


@pytest.mark.parametrize("role", NAMES)
def test_roles_in_names(role):
    names = NAMES[role].split("|")
    assert {name: role_of(name) for name in names} == dict.fromkeys(names, role)


def test_personal_names_leave_out_roles_and_titles():
    assert personal_names("Dr Ada Okoro (doctor)") == ["ada", "okoro"]
    assert personal_names("Speaker 1") == []


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        *[(text, 1200.5) for text in ("1200,5", "1,200.5", "1.200,5", "1\xa0200,5", "1.2005E+03")],
        *[(text, 65.25) for text in ("0:1:5.250", "01:05,25", "[00:01:05.25]", "65250 ms")],
        *[(text, None) for text in ("", "NaN", "inf", "-1", "1e999", "10:30 AM", "about 1.5")],
    ],
)
def test_times(text, seconds):
    assert parse_time(text) == seconds
