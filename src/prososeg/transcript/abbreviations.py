"""Words whose dot may not end a sentence.

The language is often unknown, so all languages share each list. They are in small letters unless noted.
"""

from itertools import chain


def _of(**languages: str) -> frozenset[str]:
    return frozenset(chain.from_iterable(map(str.split, languages.values())))


LEADING = _of(
    en="mr mrs ms dr prof messrs st mt rev capt lt sgt cmdr vs cf e.g i.e",
    ar="د أ.د", bn="ডা", cs="mudr judr rndr phdr tzv např", de="vgl", es="sra srta sres dra p.ej",
    fr="mme mlle", hi="डॉ", it="dott avv l'avv sigg", nl="dhr mevr", pl="inż m.in tzw",
    pt="profa exmo exma", ru="проф акад доц", tl="gng bb", tr="doç yrd",
)  # fmt: skip
"""These lead up to the next word, as a title does, and end no sentence."""

TRAILING = _of(
    en="etc inc ltd co corp jr sr approx no nr vol fig pp jan feb apr aug sep sept oct nov dec",
    cs="atd", da="osv", de="ca bzw usw", it="ecc", nl="enz", pl="itd itp", pt="ltda", ru="др",
)  # fmt: skip
"""These end a sentence unless a small letter or a digit follows."""

DOUBTFUL = _of(
    en="st drs gen gov sen rep col maj pres supt ave blvd rd dept univ bros rs",
    cs="mgr sv tj", da="bl.a f.eks frk", de="hr fr mio mrd str dipl ggf evtl inkl bzgl zzgl abs sog",
    es="ud uds ee uu avda lic dña núm pág aprox", fi="esim", fr="ste bd p.ex",
    hi="प्रो श्री रु बी सी डी एफ एच जे के एल एम एन पी आर एस टी यू वी",
    id="jl bpk", it="geom", nl="mw bijv", pl="ul np ks św godz tzn tj im", pt="séc", ro="dl",
    ru="ул пер пл пр им св гг см стр тыс млн млрд руб напр дж тел", sv="t.ex", tr="sn cad örn", uk="вул",
)  # fmt: skip
"""Only the speech can tell whether these end a sentence."""

DOUBTFUL_AS_SPELLED = _of(
    en="ms MS Mar Jun rev Art Tel", cs="Ing", es="Av Sto Sta dra", it="Sig", pt="Eng", tr="Hz",
    vi="TP GS TS PGS ThS GS.TS PGS.TS",
)  # fmt: skip
"""Like those, but in this case only. Swedish "sig." and "av." are whole words, and often end a sentence."""

THAI = _of(th="ดร ผศ รศ นพ พญ ผอ รพ รร กทม กม ซม มม กก ชม สส สว ครม รมว บจก มี มิ เม")
"""Doubtful too, as is any single Thai consonant. Each has three characters at most."""
