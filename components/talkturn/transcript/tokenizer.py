"""From text or turns to a Doc with `doc.spans["turns"]`."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from talkturn.errors import TalkturnError
from talkturn.transcript.alignment import follow_tokens
from talkturn.transcript.columns import has_turns, set_column, start_columns, stored_columns
from talkturn.transcript.english import check_language
from talkturn.transcript.names import roles_by_name
from talkturn.transcript.notices import Notice
from talkturn.transcript.turns import Conversation
from talkturn.transcript.typed import PlacedTurn, parse_typed, write_turns
from talkturn.transcript.word_tokenizer import WordTokenizer

LONG_RUN = 200
_PIECE = re.compile(r"\S{1,100}\w*")
DOUBTFUL_ROLES = (
    "The speakers' names give no patient or no clinician, so roles are inferred from what is said. "
    "Set them with --role."
)


class TranscriptTokenizer(WordTokenizer):
    """spaCy's English tokenizer, which also finds the turns."""

    def __call__(self, text: str) -> Doc:
        return _build_doc(self.words, text, *parse_typed(text))


@spacy.registry.tokenizers("talkturn.TranscriptTokenizer.v1")
def make_tokenizer() -> Callable[[Language], TranscriptTokenizer]:
    return TranscriptTokenizer.for_english


def make_doc(nlp: Language, conversation: Conversation) -> Doc:
    """A Doc with exactly these turns, whatever their text looks like. `nlp(doc)` annotates it."""
    words = getattr(nlp.tokenizer, "words", nlp.tokenizer)
    doc = _build_doc(words, *write_turns(conversation.turns), conversation.notices)
    doc._.id, doc._.source = conversation.id, conversation.source
    return doc


def ensure_turns(doc: Doc) -> None:
    """Find the turns of a Doc that another tokenizer made, or follow a change to its tokens."""
    if has_turns(doc):
        stored_columns(doc)  # It refuses a newer format.
        follow_tokens(doc, exact=True)
        if not isinstance(doc._.notices, list):
            doc._.notices = list(doc._.notices or ())
        return
    placed, notices = parse_typed(doc.text)
    if any(offset >= len(doc.text) for _, offset in placed):
        raise TalkturnError("The last turn is empty. Start from talkturn.blank() to keep it.")
    _mark_turns(doc, placed, notices)


def _build_doc(
    words: Callable[[str], Doc], text: str, placed: list[PlacedTurn], notices: list[Notice]
) -> Doc:
    if placed and placed[-1].offset + max(len(placed[-1].turn.text), 1) > len(text.rstrip(" ")):
        text += "\n"  # An empty last turn needs a token, as spaCy cannot copy an empty span.
    cuts = _cuts_in_long_runs(text)
    doc = _tokenize_apart(words, text, cuts) if cuts else words(text)
    token_starts = set(doc.to_array("IDX").tolist())
    ends = (offset + len(turn.text) for turn, offset in placed)
    edges = [offset for _, offset in placed] + [end for end in ends if text[end : end + 1].strip()]
    if inside_tokens := [edge for edge in edges if edge not in token_starts]:
        doc = _tokenize_apart(words, text, sorted({*cuts, *inside_tokens}))
    _mark_turns(doc, placed, notices)
    return doc


def _cuts_in_long_runs(text: str) -> list[int]:
    """spaCy's tokenizer takes quadratic time over a run of punctuation."""
    if len(text) < LONG_RUN or max(map(len, text.split()), default=0) < LONG_RUN:
        return []
    runs = re.finditer(rf"\S{{{LONG_RUN},}}", text)
    return [piece.start() for run in runs for piece in [*_PIECE.finditer(text, *run.span())][1:]]


def _tokenize_apart(words: Callable[[str], Doc], text: str, cuts: Iterable[int]) -> Doc:
    """For speech that touches its prefix, as in `P:5 a day`, and for empty turns in a row."""
    pieces = [words(text[start:end]) for start, end in pairwise([0, *cuts, len(text)])]
    return Doc.from_docs(pieces, ensure_whitespace=False)


def _mark_turns(doc: Doc, placed: list[PlacedTurn], notices: list[Notice]) -> None:
    turns = [turn for turn, _ in placed]
    start_columns(doc, [offset for _, offset in placed], [turn.text for turn in turns])
    for name in ("speaker", "start", "end", "columns"):
        set_column(doc, name, [getattr(turn, name) for turn in turns])
    roles, has_doubt = roles_by_name(turns)
    set_column(doc, "role", roles)
    if has_doubt:
        notices = [*notices, {"turn": None, "message": DOUBTFUL_ROLES}]
    set_column(doc, "role_inferred", [False] * len(turns))
    english, language_notices = check_language(turns)
    set_column(doc, "english", english)
    doc._.notices = [dict(notice) for notice in notices] + language_notices
