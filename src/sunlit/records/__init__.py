"""The frozen values that every other package speaks in."""

from sunlit.records.entry import Entry, Place
from sunlit.records.findings import Statement, Suggestion, Triple
from sunlit.records.judgement import Decision, Deletion, Outcome
from sunlit.records.record import Box, Layout, Page, Part, PartKind, Record, Span, merged
from sunlit.records.scheme import Exemption, Scheme

__all__ = [
    "Box",
    "Decision",
    "Deletion",
    "Entry",
    "Exemption",
    "Layout",
    "Outcome",
    "Page",
    "Part",
    "PartKind",
    "Place",
    "Record",
    "Scheme",
    "Span",
    "Statement",
    "Suggestion",
    "Triple",
    "merged",
]
