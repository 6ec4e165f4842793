"""Is this withheld thing shown elsewhere? Each check reads plain values, and writes nothing.

| Module | Looks for |
|---|---|
| `copied_text` | Exact copies of withheld text, in what goes out or was published |
| `other_versions` | Inexact copies in public material, and what an earlier release withheld |
| `redacted_texts` | Redacted texts in a fact, or in the picture of a page |
| `descriptions` | A withheld record's name or subject in its public description |
"""
