"""What a shipped template's price comes to in the site's currency. It is only a first offer."""

from fractions import Fraction

from wallet.money import currency_code, to_minor

# Round figures of about a dollar's worth. Any other currency is taken to be near the dollar.
_CURRENCIES: dict[Fraction | int, str] = {
    Fraction(1, 10): "BHD KWD OMR",
    5: "AED BRL CNY DKK GTQ HKD ILS LYD MOP MYR PEN PLN QAR RON SAR",
    10: "BOB BWP GHS MAD NOK SBD SCR SEK TJS TTD",
    20: "CUP CZK ERN HNL LSL MDL MVR MXN NAD SLE STN SZL THB TWD ZAR ZMW ZWG",
    50: "AFN DOP EGP GMD MKD MRU MUR MZN NIO PHP SRD TRY UAH UYU",
    100: "ALL BDT BTN CVE DJF DZD ETB HTG INR ISK JMD JPY KES KGS NPR RSD RUB VUV XPF",
    200: "GYD LKR LRD PKR VES YER",
    500: "AMD CRC HUF KMF KZT SOS XAF XOF",
    1_000: "AOA ARS CLP IQD KRW MWK NGN RWF SDG",
    2_000: "BIF CDF MMK TZS",
    5_000: "COP KHR MGA MNT PYG SSP UGX",
    10_000: "GNF UZS",
    20_000: "IDR LAK VND",
    100_000: "IRR LBP",
}
_UNITS = {code: units for units, codes in _CURRENCIES.items() for code in codes.split()}


def offered(cents: int) -> int:
    """In minor units."""
    return int(Fraction(to_minor(cents), 100) * _UNITS.get(currency_code(), 1))
