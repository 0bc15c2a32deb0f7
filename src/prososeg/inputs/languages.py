"""Language names and tags as short codes."""

import re

from prososeg.errors import ProsoSegError

# Each entry is a code and its other spellings: ISO 639-2 and 639-3 codes, and the names Whisper uses.
_SPELLINGS = """
af afr afrikaans, am amh amharic, ar ara arb arz arabic, as asm assamese, az aze azerbaijani, ba bak bashkir,
be bel belarusian, bg bul bulgarian, bn ben bengali, bo bod tibetan, br bre breton, bs bos bosnian,
ca cat catalan valencian, cs ces cze czech, cy cym welsh, da dan danish, de deu ger german, el ell gre greek,
en eng english, es spa spanish castilian, et est estonian, eu eus basque, fa fas per persian farsi,
fi fin finnish, fo fao faroese, fr fra fre french, ga gle irish, gl glg galician, gu guj gujarati,
ha hau hausa, haw hawaiian, he iw heb hebrew, hi hin hindi, hr hrv croatian, ht hat haitian,
hu hun hungarian, hy hye armenian, id ind indonesian, is isl icelandic, it ita italian, ja jpn japanese,
jv jw jav javanese, ka kat georgian, kk kaz kazakh, km khm khmer, kn kan kannada, ko kor korean, la lat latin,
lb ltz luxembourgish, ln lin lingala, lo lao, lt lit lithuanian, lv lav latvian, mg mlg malagasy,
mi mri maori, mk mkd macedonian, ml mal malayalam, mn mon mongolian, mr mar marathi, ms msa malay,
mt mlt maltese, my mya myanmar burmese, ne nep nepali, nl nld dut dutch flemish, nn nno nynorsk,
no nb nob nor norwegian, oc oci occitan, pa pan punjabi, pl pol polish, ps pus pashto, pt por portuguese,
ro ron rum romanian, ru rus russian, sa san sanskrit, sd snd sindhi, si sin sinhala, sk slk slovak,
sl slv slovenian, sn sna shona, so som somali, sq sqi albanian, sr srp serbian, su sun sundanese,
sv swe swedish, sw swa swahili, ta tam tamil, te tel telugu, tg tgk tajik, th tha thai, tk tuk turkmen,
tl tgl fil tagalog filipino, tr tur turkish, tt tat tatar, uk ukr ukrainian, ur urd urdu, uz uzb uzbek,
vi vie vietnamese, yi yid yiddish, yo yor yoruba, yue cantonese, zh zho chi cmn chinese mandarin, zu zul zulu
"""
_CODES = {name: entry.split()[0] for entry in _SPELLINGS.split(",") for name in entry.split()}


def language_code(name: object) -> str | None:
    """Turn "english", "en-US" or "eng" into "en". None for anything that names no language."""
    first = re.match(r"[\s<|]*([a-z]+)(?![^\W_])", name.lower()) if isinstance(name, str) else None
    if first is None or first[1] in ("und", "mul", "unk"):
        return None
    if len(first[1]) > 3:
        return _CODES.get(first[1])
    is_prose = re.match(r"\s+[^\W\d_]{3}", first.string[first.end() :])  # "no such language", but not "en US"
    return None if is_prose or len(first[1]) == 1 else _CODES.get(first[1], first[1])


def checked_language(name: str | None) -> str | None:
    """The code of a language that a user asks for. None or "auto" leaves it open."""
    code = language_code(name)
    if name and code is None and name != "auto":
        raise ProsoSegError(f"{name!r} is not a language; give a code such as en or zh")
    return code
