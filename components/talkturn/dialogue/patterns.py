"""The polarities, and the patterns of replies.toml."""

import re

from talkturn.dialogue.forms import read_data

YES, NO, MAYBE, NOTHING = POLARITIES = ("yes", "no", "maybe", "nothing")
WORD = re.compile("[a-z]+")
# Sharing one of these does not show that two phrases name one thing.
GENERAL = frozenset(
    WORD.findall(
        """pain problem problems trouble issue issues change changes feel feeling symptom symptoms
        notice noticed experience recently lately thing things time day week like got get having
        history difficulty know think kind sort little bit bad"""
    )
)


def compile_pattern(pattern: str) -> re.Pattern[str]:
    """It matches whole words only."""
    return re.compile(f"(?<![a-z])(?:{pattern.strip()})(?![a-z])".replace("\n", ""))


PATTERNS = {name: compile_pattern(pattern) for name, pattern in read_data("replies.toml").items()}
