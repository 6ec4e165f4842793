"""Whether letters and digits, without their separators, can be a real identifier."""


def is_card(digits: str) -> bool:
    """Whether digits pass Luhn's check (ISO/IEC 7812).

    With every second one doubled, they sum to 0 mod 10.
    """
    backwards = [int(digit) for digit in reversed(digits)]
    total = sum(backwards[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in backwards[1::2])
    return 13 <= len(digits) <= 19 and total % 10 == 0


def is_nhs_number(digits: str) -> bool:
    """Whether ten digits, weighted from 10 down to 1, sum to 0 mod 11."""
    total = sum(int(digit) * (10 - place) for place, digit in enumerate(digits))
    return len(digits) == 10 and len(set(digits)) > 1 and total % 11 == 0


def is_iban(characters: str) -> bool:
    """Whether an IBAN's check digits are right.

    ISO 13616: with its first four moved last and letters as 10 to 35, it is 1 mod 97.
    """
    number = "".join(str(int(each, 36)) for each in characters[4:] + characters[:4])
    return 15 <= len(characters) <= 34 and int(number) % 97 == 1


def is_social_security_number(digits: str) -> bool:
    """Whether nine digits could be a social security number.

    There is no check digit, but some areas, and any part that is all zeros, are never issued.
    """
    parts = digits[:3], digits[3:5], digits[5:]
    return len(digits) == 9 and all(map(int, parts)) and parts[0] != "666"
