"""What a user may say about their files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """A column left as None is found by its usual names."""

    text_column: str | None = None
    speaker_column: str | None = None
    role_column: str | None = None
    conversation_column: str | None = None
    start_column: str | None = None
    end_column: str | None = None
    sheet: str | None = None
    # Speakers' names, in any letter case, and their roles.
    roles: Mapping[str, str] = field(default_factory=dict)
    # Columns that a table must have. They are in `turn.columns` under exactly these names.
    required_columns: Sequence[str] = ()
    # False admits a table of codes with no text. Its turns' text is "".
    require_text: bool = True

    @property
    def chosen_columns(self) -> list[str]:
        return [value for name, value in vars(self).items() if name.endswith("_column") and value]

    @property
    def named_columns(self) -> list[str]:
        return [*self.chosen_columns, *self.required_columns]
