"""How much input is too much. Three hours of speech is about 30,000 words, or 170 kB."""

MEGABYTE = 1_000_000

# Delimited tables and JSON Lines are streamed, so their size has no limit.
FILE_BYTES = 100 * MEGABYTE
UNPACKED_DOCX_BYTES = 100 * MEGABYTE
UNPACKED_XLSX_BYTES = 500 * MEGABYTE
NESTING_LEVELS = 100
# This one is libxml2's own.
XML_NESTING_LEVELS = 256
# A transcript with no speakers is one turn, so a turn must hold many hours.
TURN_CHARACTERS = 1_000_000
CONVERSATION_CHARACTERS = 10_000_000
CONVERSATION_TURNS = 200_000
# spaCy's tokenizer takes quadratic time over a run of punctuation.
WORD_CHARACTERS = 2_500
# How far down a table the header may stand.
TITLE_ROWS = 50
