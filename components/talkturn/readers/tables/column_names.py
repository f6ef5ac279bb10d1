"""The usual names of columns, the likeliest first. Case, spaces and underscores do not count."""

import re

TEXT = (
    *("text", "utterance_text", "utterance", "message_text", "message_body", "message", "speech"),
    *("transcript_text", "turn_text", "content", "body", "sentence", "transcript", "transcription"),
    *("dialogue", "dialog", "talk", "said", "words", "statement", "quote", "display_text", "value"),
)
SPEAKER = (
    *("speaker", "speaker_name", "interlocutor", "speaker_label", "speaker_id", "sender", "who"),
    *("author", "from", "spk", "talker", "sender_name", "author_name", "from_name", "sent_by"),
)
ROLE = ("role", "speaker_role", "speaker_type", "sender_role", "sender_type")
# These may as well name the patient of the whole visit, so a role column comes before them.
LOOSE_SPEAKER = ("participant", "name", "person", "user", "user_name", "direction")
CONVERSATION = (
    *("conversation_id", "conversation", "conv_id", "transcript_id", "dialogue_id", "dialog_id"),
    *("encounter_id", "encounter", "session_id", "session", "visit_id", "visit"),
    *("consultation_id", "consultation", "interview_id", "interview", "thread_id", "chat_id"),
    *("call_id", "recording_id", "recording", "file_id", "file_name", "file", "case_id"),
    *("session_number", "visit_number", "appointment_id", "appointment", "appt_id"),
)
# The same, in any other spelling.
OCCASION = re.compile(
    r"(conversation|conv|convo|transcript|dialog(ue)?|encounter|enc|session|sess|visit|consult"
    r"|consultation|interview|thread|chat|call|appointment|appt|meeting|contact|episode|admission"
    r"|booking|interaction|ticket)(id|no|nr|num|number|key|ref|uuid|guid|code|name|title)?|csn"
)
# Any other identifier may tell conversations apart too, but these number a conversation's parts.
IDENTIFIER = re.compile(r"(?i:.*[\W_](id|no|nr|num|number|key|ref|uuid))|.*[a-z](Id|ID)")
PART = re.compile(
    r"topic|code|question|segment|section|turn|utt|message|msg|speaker|sender|coder|rater|annotat"
    r"|label|page|line|row|phase|exchange|pair|reply|parent|item|chunk|sentence|categor|task|part"
    r"|block|stage|step|round|intent|theme|channel|user|author|scene|paragraph|unit"
)
# These name a conversation only if both sides of it share the value.
SUBJECT = ("patient_id", "client_id", "participant_id", "subject_id", "study_id", "dyad_id")
# So do these, in any of their spellings, if they tell conversations apart.
PERSON = re.compile(
    r"(patient|client|participant|respondent|interviewee)(id|no|num|number|name)?"
    r"|(pt|pat|subject|subj)(id|no|num|number)|participantcode|mrn|medicalrecordnumber|nhsnumber"
)
RECORD = re.compile(
    r"(record|case|family|dyad|study|audio|video|media|wav|doc|document|file|recording|source)"
    r"(id|no|num|number|code|name|title|file|filename|path)?|subject|p?id"
)
START = (
    *("start", "start_time", "start_seconds", "start_sec", "start_s", "start_ms", "start_time_ms"),
    *("begin", "begin_time", "onset", "timestamp", "timecode", "time"),
    *("start_millis", "start_milliseconds", "start_msec", "begin_ms", "begin_time_msec", "time_ms"),
    *("timestamp_ms", "offset_ms", "begin_offset_millis", "datetime", "sent_at", "created_at"),
    *("sent", "created", "date_sent", "sent_time", "time_sent", "message_time", "ts"),
    *("when", "received", "received_at", "posted", "posted_at", "sent_on", "created_on"),
)
END = (
    *("end", "end_time", "end_seconds", "end_sec", "end_s", "end_ms", "end_time_ms"),
    *("stop", "stop_time", "end_millis", "end_milliseconds", "end_msec", "end_time_msec"),
    "end_offset_millis",
)
DATE = ("date", "visit_date", "session_date", "appointment_date", "encounter_date", "message_date")
NUMBER = (
    *("turn", "turn_id", "turn_number", "turn_index", "utterance_id", "utterance_number"),
    *("message_id", "message_number", "sequence", "seq", "order"),
    *("turn_no", "turn_num", "utterance_no", "utterance_index", "message_no", "message_index"),
)
# With no speaker column, a cell of these may hold a whole conversation.
DIALOGUE = ("dialogue", "dialog", "transcript", "transcription")
ALL = (*TEXT, *SPEAKER, *ROLE, *CONVERSATION, *SUBJECT, *START, *END)
