"""Showing a Doc in Jupyter."""

import html
import sys

from spacy.tokens import Doc

from talkturn.transcript.columns import has_turns


def doc_html(doc: Doc) -> str | None:
    """The conversation's page in a frame, which keeps its styles and keys out of the notebook."""
    if not has_turns(doc):
        return None  # IPython then shows the text, as for any other spaCy Doc.
    from talkturn.report.conversation import conversation_page

    return (
        '<iframe title="Conversation" sandbox="allow-scripts allow-downloads" '
        'style="width:100%;height:720px;border:0" '
        f'srcdoc="{html.escape(conversation_page(doc))}"></iframe>'
    )


def show_docs_in_notebook() -> None:
    """Have IPython show Docs as pages. Outside IPython, this does and imports nothing."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None:
        shell.display_formatter.formatters["text/html"].for_type(Doc, doc_html)
