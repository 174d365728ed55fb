"""The rating options as a form."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django import forms

from ratings.bayeselo import Options
from ratings.errors import InputError
from ratings.typed_in import parse_aliases, parse_anchors, parse_confidence, parse_offset


def _lines_field(help_text: str) -> forms.CharField:
    return forms.CharField(
        required=False, max_length=50_000, help_text=help_text, widget=forms.Textarea({"rows": 2})
    )


class OptionsForm(forms.Form):
    """An empty field means its default. `choices` then holds `Options` as plain data."""

    advantage = forms.FloatField(
        required=False,
        initial=Options.advantage,
        help_text="What moving first is worth. Use 0 if colours are unknown.",
    )
    fit_advantage = forms.BooleanField(required=False, label="Fit the advantage to the games")
    drawelo = forms.FloatField(
        required=False, initial=Options.drawelo, help_text="Higher where draws are common."
    )
    fit_drawelo = forms.BooleanField(required=False, label="Fit the drawelo to the games")
    prior = forms.FloatField(
        required=False,
        initial=f"{Options.prior:g}",
        help_text="Virtual draws, which keep a perfect score finite.",
    )
    intervals = forms.ChoiceField(
        required=False,
        choices=[
            ("covariance", "Covariance: allows for every rating's error"),
            ("variance", "Variance: opponents taken as exact"),
            ("exactdist", "Exactdist: the same, but asymmetric"),
        ],
    )
    confidence = forms.FloatField(
        required=False, initial=f"{100 * Options.confidence:g}", help_text="In percent."
    )
    min_games = forms.IntegerField(
        required=False,
        min_value=0,
        label="Minimum games",
        help_text="Players with fewer count, but are not listed.",
    )
    offset = forms.CharField(
        required=False,
        max_length=600,
        help_text="The mean rating, or NAME=ELO to shift one player to a value.",
    )
    anchors = _lines_field("Known ratings to hold fixed: NAME=ELO, one on each line.")
    aliases = _lines_field("Names to merge: OLD=NEW, one on each line.")

    choices: dict[str, Any]

    def __init__(self, data: Mapping[str, Any] | None = None, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial, label_suffix="")

    def clean(self) -> None:
        given = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        aliases = given.pop("aliases", "")
        try:
            given["offset_player"], given["offset"] = parse_offset(given.get("offset", ""))
            given["anchors"] = parse_anchors(given.get("anchors", "").splitlines())
            given["confidence"] = parse_confidence(given.get("confidence", Options.confidence))
            self.choices = asdict(Options(**given)) | {"aliases": parse_aliases(aliases.splitlines())}
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
