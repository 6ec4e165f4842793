"""The relations that the shipped extractors know, and the words that stand in for names."""

_PERSON, _BODY, _PLACE, _DATE, _OTHER = "person", "organisation", "place", "date", "other"

ARGUMENTS = {
    "ceo": (_BODY, _PERSON),
    "child_of": (_PERSON, _PERSON),
    "date_founded": (_BODY, _DATE),
    "date_of_birth": (_PERSON, _DATE),
    "date_of_death": (_PERSON, _DATE),
    "educated_at": (_PERSON, _BODY),
    "employee_or_member_of": (_PERSON, _BODY),
    "founded_by": (_BODY, _PERSON),
    "headquarters": (_BODY, _PLACE),
    "located_in": (_PLACE, _PLACE),
    "nationality": (_PERSON, _PLACE),
    "place_of_birth": (_PERSON, _PLACE),
    "place_of_death": (_PERSON, _PLACE),
    "place_of_residence": (_PERSON, _PLACE),
    "political_affiliation": (_PERSON, _BODY),
    "sibling_of": (_PERSON, _PERSON),
    "spouse": (_PERSON, _PERSON),
    "subsidiary_of": (_BODY, _BODY),
}
"""The types of each relation's head and tail."""

# The tagger may take a school for a place, and a people or a party's members for `other`.
_ALSO = {"educated_at": _PLACE, "nationality": _OTHER, "political_affiliation": _OTHER}


def fits(relation: str, head: str, tail: str) -> bool:
    """Whether ends of these types can have the relation. A team's own relations take any."""
    if relation not in ARGUMENTS:
        return True
    wanted_head, wanted_tail = ARGUMENTS[relation]
    return head == wanted_head and tail in (wanted_tail, _ALSO.get(relation))


ROUTES = {"To": "wrote_to", "Cc": "copied_to"}
"""The relation from a message's sender to each person named in a header."""

WIKIDATA = {
    "P19": ("place_of_birth", False),
    "P20": ("place_of_death", False),
    "P22": ("child_of", False),
    "P25": ("child_of", False),
    "P26": ("spouse", False),
    "P27": ("nationality", False),
    "P40": ("child_of", True),
    "P69": ("educated_at", False),
    "P102": ("political_affiliation", False),
    "P112": ("founded_by", False),
    "P131": ("located_in", False),
    "P159": ("headquarters", False),
    "P355": ("subsidiary_of", True),
    "P569": ("date_of_birth", False),
    "P570": ("date_of_death", False),
    "P571": ("date_founded", False),
    "P749": ("subsidiary_of", False),
    "P3373": ("sibling_of", False),
}
"""The relation that each of DocRED's properties means, and whether it runs the other way."""

UNLABELLED = {
    "ceo": "ceo|chief exec|president|chair|managing dir|head of|led by",
    "employee_or_member_of": "member|join|work|serv|employ|staff|play|sign|elect|appoint",
    "place_of_residence": "born|li[vf]e|resid|mov|settl|grew|rais|home|based|died|return",
}
"""Relations that DocRED does not label. Only a sentence with one of these stems may state one.

Without such sentences, an extractor would meet a person and a body together only in passages
that were picked for relating them, and would relate them wherever it met them.
"""

PRONOUNS = {
    word: group
    for group, words in {
        "he": "he him his himself she her herself",
        "who": "who whom whose",
        "i": "i me my myself i'm i've i'll i'd",
        "we": "we us our",
        "they": "they them their",
        "it": "it its itself",
        "which": "which that",
        "where": "where",
    }.items()
    for word in words.split()
}
"""Each pronoun's group. The words of a group find what they stand for in the same way."""
