"""Made-up mail in any quantity, varied enough that duplicates flatter nothing."""

import csv
import random
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import accumulate, product
from pathlib import Path
from textwrap import fill, indent

_SYLLABLES = [a + b for a, b in product("bdfghklmnprstvw", ["a", "e", "i", "o", "u", "ar", "en"])]
_COMMON = "the of and to a in that is for it on with as was be by we at this have from".split()  # noqa: SIM905
_PRIVATE = ["illness", "grievance", "divorce", "salary", "diagnosis", "hospital"]
_PER_MAILBOX = 5000


def write_mail(
    folder: Path, messages: int, seed: int = 0, labelled: int = 2000
) -> tuple[Path, Path]:
    """Mailboxes of about 300 words a message, and labels for the first few.

    Words follow Zipf's law, a fifth of the messages quote an earlier one, and an eighth are
    sensitive, which some of their words hint at.
    """
    chance = random.Random(seed)

    def word() -> str:
        return "".join(chance.choices(_SYLLABLES, k=chance.randint(2, 3)))

    vocabulary = _COMMON + [word() for _ in range(50_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
    people = [f"{word().title()} {word().title()}" for _ in range(max(20, messages // 50))]

    def sentence(sensitive: bool) -> str:
        words = chance.choices(vocabulary, cum_weights=weights, k=chance.randint(6, 24))
        if chance.random() < 0.2:
            words[chance.randrange(len(words))] = chance.choice(people)
        if chance.random() < (0.15 if sensitive else 0.01):
            words[chance.randrange(len(words))] = chance.choice(_PRIVATE)
        text = " ".join(words)
        return f"{text[0].upper()}{text[1:]}."

    (mail := folder / "mail").mkdir(parents=True)
    labels, recent = [("ref", "sensitive")], []
    for number in range(messages):
        sensitive, subject = chance.random() < 0.125, sentence(False)[:40]
        length = 1 + int(chance.lognormvariate(2.4, 0.9))
        body = own = fill(" ".join(sentence(sensitive) for _ in range(length)), 76)
        if recent and chance.random() < 0.2:
            earlier, quoted = chance.choice(recent[-200:])
            subject, body = f"RE: {earlier}", f"{own}\n\n{indent(quoted, '> ')}"
        recent.append((subject, own))
        sender, recipient = (
            f"{p} <{p.lower().replace(' ', '.')}@example.org>" for p in chance.sample(people, 2)
        )
        date = format_datetime(datetime(2001, 1, 1, tzinfo=UTC) + timedelta(minutes=17 * number))
        name = f"{seed}-{number // _PER_MAILBOX:03}.mbox"
        with (mail / name).open("a") as mailbox:
            mailbox.write(
                "From x@example.org Mon Jan  1 00:00:00 2001\n"
                f"Message-ID: <{seed}.{number}@example.org>\n"
                f"From: {sender}\nTo: {recipient}\nDate: {date}\nSubject: {subject}\n\n{body}\n\n"
            )
        if number < labelled:
            labels.append((f"{name}#{number % _PER_MAILBOX + 1}", str(int(sensitive))))
    with (table := folder / "labels.csv").open("w", newline="") as file:
        csv.writer(file).writerows(labels)
    return mail, table
