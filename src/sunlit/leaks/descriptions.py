"""What a withheld record's public description may not say."""

from sunlit.language.folding import words
from sunlit.language.phrases import Phrases
from sunlit.records import Entry


def names_the_record(description: str, entry: Entry) -> bool:
    """Whether a description gives the record's ref, file name or subject."""
    # One word, such as the subject "Budget", may fairly recur in a description.
    names = [n for n in (entry.ref, entry.name, entry.record.header("Subject")) if words(n)[1:]]
    return any(match.whole for match in Phrases(names).find(description))
