"""Passages that a reviewer may want to redact."""

from typing import TYPE_CHECKING

from sunlit.language.relations.headers import correspondents
from sunlit.records import Record, Suggestion
from sunlit.sensitivity.suggestions.kinds import KINDS, united

if TYPE_CHECKING:
    from sunlit.language.names.tagging import Tagged

__all__ = ["KINDS", "suggest"]


def suggest(record: Record, tagged: "Tagged | None" = None) -> list[Suggestion]:
    """The suggestions that need no training, in order and never overlapping.

    `tagged` is the tagger's reading of `record.content`.
    """
    from sunlit.language.names.taggers import tag
    from sunlit.sensitivity.suggestions import identities
    from sunlit.sensitivity.suggestions.patterns import by_form
    from sunlit.sensitivity.suggestions.terms import special_categories

    tagged = tagged or tag(record.content)
    tokens, names = tagged.tokens, identities.people(tagged)
    return united(
        [
            *by_form(tokens),
            *identities.named(tagged, names),
            *identities.details(tagged, names),
            *special_categories(tokens, identities.standing_for_someone(tokens, names)),
            *(
                Suggestion(
                    *each.span, "email" if "@" in record.text[slice(*each.span)] else "person"
                )
                for label in ("From", "To", "Cc")
                for each in correspondents(record, label)
            ),
        ]
    )
