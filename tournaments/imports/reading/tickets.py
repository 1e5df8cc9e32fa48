"""What a cell says about a ticket: whether it still holds, and how it was paid."""

import re
from collections.abc import Sequence

from tournaments.imports.reading import shapes, words

_YES = words.spellings(
    "yes y true 1 x ja j oui sí sim tak kyllä да t wahr vrai verdadero vero waar sant"
)
_NO = words.spellings("no n false 0 nein non não nee nej nei nie ei нет f falsch faux falso onwaar")
_REGRETS = re.compile(r"(no|not|sorry|nein|non|nee|nej|can ?t|cannot|unable|i (can|won) t)\b")
# The starts of words, so that each stands for its genders and tenses.
_ENDED = re.compile(
    r"\b(refunded|cancel|void|revoked|deleted|declined|rejected|denied|withdr[ae]w|failed|reversed"
    r"|charge ?back|abandoned|transferred|wait ?list|waiting list|not (attending|going|coming)"
    r"|stornier|storno|(ruck|zuruck)?erstattet|abgesagt|abgemeldet|abgelehnt|warteliste"
    r"|annul|rembourse|refuse|liste d attente|anulad|anulat|reembolsad|devuelt|rechazad|estornad"
    r"|rimborsat|geannuleerd|terugbetaald|afgemeld|avbokad|aterbetal|makulerad|kansellert|avmeldt"
    r"|refunder|afmeldt|peru(u?te)?ttu|anulowan|zwrocon|zrusen|iptal|отмен|возврат)"
    r"|\brefund$|nicht teil|ne participe pas|no asist|non partecip|neemt niet deel|deltar inte"
    r"|\b(can ?t|cannot|unable to|won t) (go|come|make it|attend|play)|\b(dropped|pulled) out"
    r"|\b(baja|lista de espera|lista d attesa|wachtlijst|vantelista|venteliste|desist\w+)\b"
    r"|\b(returned|resold|invalid|ungultig|regrets|ritirat|zuruckgezogen|retirad|disputed)"
    r"|キャンセル|返金|取消|退款"
)
_STILL_HOLDS = re.compile(
    r"\b(part(ial|ly|iel)|teilweise|teilerst|parcial|parzial|gedeeltelijk|delvis|request)"
    r"|\b(not|no|non|nicht|niet) (refund|cancel|void|storn|annul|rembours)"
)
_PLAINLY_ENDED = words.spellings(
    "refunded cancelled canceled void voided not-attending storniert annulé remboursé cancelado "
    "reembolsado annullato rimborsato geannuleerd avbokad återbetald payment-refund "
    "fully-refunded waitlist waitlisted waiting-list warteliste wachtlijst liste-d-attente "
    "lista-de-espera"
)
_HOLDS = re.compile(
    r"\b(valid|ok|activ|confirm|complet|approved|accepted|succe|attending|going|coming|registered"
    r"|booked|issued|sold|used|check|not check|scanned|paid|yes|bestatigt|gultig|angemeldet)"
)
_RESERVES = words.spellings("reserves reserve-list alternates standby cancellations refunds")
# A ticket that is in this state is no ticket, but a member is still a member.
_LAPSED = words.spellings("expired abgelaufen expiré invited pending-approval")
_LETTERS = {"p": "paid", "n": "pending", "c": "cancelled", "e": "expired", "r": "refunded"}

_TENDERS = {
    "unpaid": r"unpaid|not (yet )?paid|pending|due|owe[sd]|owing|outstanding|awaiting|on hold"
    r"|(pays?|paying) (at|on|later)|^(at (the )?)?door|unbezahlt|nicht bezahlt|offen|ausstehend"
    r"|impaye|non paye|en attente|pendiente|pendente|no pagado|non pagato|niet betaald|onbetaald"
    r"|obetald|ubetalt",
    "comp": r"comp|comped|complimentary|free|gratis|gratuit[aeo]?|offert|invitation|freikarte"
    r"|kostenlos|cortesia|omaggio|on the house",
    "cash": r"cash|bar|barzahlung|bargeld|especes?|liquide|efectivo|contanti|dinheiro|contant"
    r"|kontant(er)?|kateinen|gotowka|наличные|現金",
    "card": r"(credit|debit)?card|credit|debit|cc|visa|mastercard|amex|maestro|stripe|paypal|square"
    r"|sumup|(apple|google) pay|(kredit|ec)?karte|carte|cb|tarjeta|carta|cartao|pin|kaart|kort"
    r"|kortti|karta|карта",
}
_TENDER_WORDS = {name: re.compile(rf"\b({spelt})\b") for name, spelt in _TENDERS.items()}
_SETTLED = words.spellings("paid paid-order completed bezahlt payé pagado pagato betaald betald")


def _spaced(text: str) -> str:
    return " ".join(words.split(text))


def is_yes(text: str) -> bool:
    return words.joined(text) in _YES or text in ("✓", "✔")


def is_no(text: str) -> bool:
    return words.joined(text) in _NO


def has_ended(text: str) -> bool:
    spaced = _spaced(text)
    return bool(_ENDED.search(spaced)) and not _STILL_HOLDS.search(spaced)


def plainly_holds(text: str) -> bool:
    return bool(_HOLDS.match(_spaced(text))) or (not is_no(text) and tender(text) is not None)


def is_only_an_end(text: str) -> bool:
    """Plain enough to be believed under any heading."""
    return words.joined(text) in _PLAINLY_ENDED


def heads_those_who_are_out(text: str) -> bool:
    """As a line of its own in a list."""
    return is_only_an_end(text) or words.joined(text) in _RESERVES


def has_lapsed(text: str) -> bool:
    return words.joined(text) in _LAPSED


def spelt_out(text: str, column: Sequence[str]) -> str:
    """Some ticketing systems give a state as one small letter."""
    is_lettered = text in _LETTERS and "p" in column and set(column) <= _LETTERS.keys()
    return _LETTERS[text] if is_lettered else text


def stays_away(text: str) -> bool:
    """The answer to "Will you attend?"."""
    return is_no(text) or has_ended(text) or bool(_REGRETS.match(_spaced(text)))


def is_marked(text: str, others: Sequence[str]) -> bool:
    """Under "Refunded": a yes, a date, or an amount that is the whole of one in another cell."""
    if shapes.is_nothing(text):
        return False
    if is_yes(text) or has_ended(text) or shapes.is_date(text) or words.joined(text) == "full":
        return True
    refunded = amount(text)
    return bool(refunded) and refunded in map(amount, others)


def amount(text: str) -> float:
    """Without its sign. Zero if it is none."""
    text = re.sub(r"(?<=\d)[,. '](?=\d{3}(?!\d))", "", text)
    found = re.fullmatch(r"\D{0,5}(\d{1,9}([.,]\d\d?)?)\D{0,5}", text)
    return float(found[1].replace(",", ".")) if found else 0


def tender(text: str) -> str | None:
    """Empty if it says only that they have paid, and None if it is not understood."""
    spaced = _spaced(text)
    if is_no(text):
        return "unpaid"
    if named := next((name for name, spelt in _TENDER_WORDS.items() if spelt.search(spaced)), ""):
        return named
    is_settled = is_yes(text) or words.joined(text) in _SETTLED or amount(text)
    return "" if is_settled or shapes.is_nothing(text) else None
