from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from evolution.data.preparation import PreparationSettings
from evolution.recipes import Recipe, load_recipe

MAX_UPLOAD_BYTES = 25_000_000
METHODS = {
    "data-fast": "Cooperative species under CMA-ES (recommended)",
    "data-ccga": "Potter and De Jong's cooperative GA",
    "data-architecture": "Mahmood and Al-Khateeb's architecture search",
}


def _help(name: str, more: str = "") -> str:
    return f"{PreparationSettings.model_fields[name].description} {more}".strip()


class LearningForm(forms.Form):
    """The few settings that depend on the table. Cloning the run offers all the others."""

    target = forms.CharField(max_length=1000, help_text=_help("target"))
    task = forms.ChoiceField(
        choices={"auto": "Auto", "classify": "Classify", "regress": "Regress"}, help_text=_help("task")
    )
    method = forms.ChoiceField(choices=METHODS)
    ignore = forms.CharField(required=False, help_text=_help("ignore", "Separate them with commas."))
    categorical = forms.CharField(
        required=False, help_text=_help("categorical", "Separate them with commas.")
    )
    seed = forms.IntegerField(min_value=0, max_value=2**63 - 1, initial=0)

    def recipe(self, file: str) -> Recipe:
        settings = {
            name: self.cleaned_data[name] for name in ("target", "task", "ignore", "categorical", "seed")
        }
        return load_recipe(self.cleaned_data["method"]).changed(settings | {"file": file})


class UploadForm(LearningForm):
    file = forms.FileField(
        label="CSV file",
        help_text=f"With a header row; at most {MAX_UPLOAD_BYTES / 1e6:g} MB, gzipped or not.",
    )
    field_order = ["file"]

    def clean_file(self) -> Any:
        file: UploadedFile[bytes] = self.cleaned_data["file"]
        if (file.size or 0) > MAX_UPLOAD_BYTES:
            raise forms.ValidationError(f"The limit is {MAX_UPLOAD_BYTES / 1e6:g} MB.")
        return file
