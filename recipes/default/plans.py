"""How each of the word model's two readers is built."""

from dataclasses import dataclass

from recipes.default.network import Schedule


@dataclass(frozen=True)
class Plan:
    name: str
    encoder: str
    language: str | None
    """The only language that it learns from, if there is one."""
    vocabulary_size: int
    text_tokens: int
    shares: dict[str, float]
    """A text file's share of those tokens. Files not named have `other_share` each."""
    other_share: float
    on_text: Schedule
    pulled_back: float
    """The share of that training which is then undone."""
    speech: dict[str, float]
    """The share of each language's recordings that it then learns from."""

    def share(self, text: str) -> float:
        return self.shares.get(text, self.other_share)


ENGLISH = Plan(
    name="english",
    encoder="sentence-transformers/all-MiniLM-L12-v2",
    language="en",
    vocabulary_size=20_000,
    text_tokens=6_500_000,
    shares={
        "en/books": 42, "en/interviews": 27, "en/sayit": 11, "en/sotu": 6, "en/ami": 3, "en/icsi": 3,
        "en/gum": 2,
    },
    other_share=1.2,
    on_text=Schedule(batch_tokens=2048, warm_up=40, rate=3e-4),
    pulled_back=0.2,
    speech={"en": 1, "ar": 0, "zh": 0, "tl": 0},
)  # fmt: skip
MULTILINGUAL = Plan(
    name="multilingual",
    encoder="ibm-granite/granite-embedding-97m-multilingual-r2",
    language=None,
    vocabulary_size=40_000,
    text_tokens=7_000_000,
    shares={
        "en/books": 8, "en/interviews": 1.5, "ar/hindawi-stories": 32, "ar/wikipedia": 2,
        "zh/sayit-simplified": 7, "zh/cmrc2018": 4, "zh/kdconv": 3.5, "zh/ntrex": 1.6, "de/bundestag": 2.2,
        "pt/bosque": 2, "ja/realpersonachat": 1.5,
    },
    other_share=0.75,
    on_text=Schedule(batch_tokens=6144, warm_up=40, rate=7e-4, muon_rate=5e-4),
    pulled_back=0.35,
    speech={"en": 0.25, "ar": 1, "zh": 1, "tl": 1},
)  # fmt: skip
