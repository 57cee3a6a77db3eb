"""Attaching a PDF, and choosing reports."""

from django import forms

from screening.forms.fields import IdField, IdsField


class CitationForm(forms.Form):
    citation = IdField()


class ReportPairForm(forms.Form):
    first = IdField()
    second = IdField()


class SharingForm(forms.Form):
    people = IdsField(required=False)
    citations = IdsField(required=False)


class PapersForm(forms.Form):
    citation = IdsField(label="Papers", error_messages={"required": "Tick at least one."})


class PdfForm(forms.Form):
    file = forms.FileField(label="PDF")
    replacing = IdField(required=False)
