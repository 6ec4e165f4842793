"""The frozen values that every other package speaks in."""

from sunlit.records.blockers import Blocker, BlockerKind, blocker_id
from sunlit.records.disclosure import Disclosure, FactGroups, Rendition
from sunlit.records.entry import Entry, Place
from sunlit.records.findings import Statement, Suggestion, Triple
from sunlit.records.judgement import Decision, Deletion, Outcome, RedactionKind
from sunlit.records.record import Box, Layout, Page, Part, PartKind, Record
from sunlit.records.scheme import Exemption, Scheme
from sunlit.records.spans import Span, merged, within, without

__all__ = [
    "Blocker",
    "BlockerKind",
    "Box",
    "Decision",
    "Deletion",
    "Disclosure",
    "Entry",
    "Exemption",
    "FactGroups",
    "Layout",
    "Outcome",
    "Page",
    "Part",
    "PartKind",
    "Place",
    "Record",
    "RedactionKind",
    "Rendition",
    "Scheme",
    "Span",
    "Statement",
    "Suggestion",
    "Triple",
    "blocker_id",
    "merged",
    "within",
    "without",
]
