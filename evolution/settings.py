"""What algorithms, problems and recipes share: validated settings, and a registry to find them by name."""

from collections.abc import Iterator, Mapping
from pkgutil import resolve_name
from typing import Any, Literal, TypeVar, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator
from pydantic.fields import FieldInfo

T = TypeVar("T")


class Settings(BaseModel):
    """Flat, immutable fields. Each is declared with `setting`, so that it can be shown in a form."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True, str_max_length=1000
    )

    @field_validator("*", mode="before")
    @classmethod
    def _read_as_typed(cls, value: Any, info: ValidationInfo) -> Any:
        """A choice may be in any letter case. A list may be text, "40, 10" or "[40, 10]", or one item."""
        form = get_origin(cls.model_fields[str(info.field_name)].annotation)
        if form is Literal and isinstance(value, str):
            return value.strip().lower()
        if form is not tuple:
            return value
        if isinstance(value, str):
            items = (item.strip(" \"'") for item in value.strip("[] ").split(","))
            return [item for item in items if item]
        return () if value is None else [value] if isinstance(value, int) else value


def setting(default: Any, help_text: str, *, steerable: bool = False, **limits: Any) -> Any:
    """Declare a field; `...` as the default makes it required. A steerable one may change during a run."""
    return Field(default, description=help_text, json_schema_extra={"steerable": steerable}, **limits)


def is_steerable(field: FieldInfo) -> bool:
    return isinstance(field.json_schema_extra, dict) and bool(field.json_schema_extra["steerable"])


class Registry(Mapping[str, T]):
    """Classes by name. One listed as "module:Class" is imported when it is first asked for.

    The `unlisted` can be looked up, but are not offered as choices.
    """

    def __init__(self, entries: Mapping[str, str], unlisted: Mapping[str, str] | None = None) -> None:
        self._entries: dict[str, T | str] = dict(entries)
        self._unlisted = unlisted or {}

    def register(self, name: str, entry: T) -> None:
        self._entries[name] = entry

    def __getitem__(self, name: str) -> T:
        entry = self._unlisted.get(name) or self._entries[name]
        found: T = resolve_name(entry) if isinstance(entry, str) else entry
        return found

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)
