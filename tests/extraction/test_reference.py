"""The manual's table of features is the catalogue. Run this file to write the table again."""

from pathlib import Path

from prososeg.extraction import CATALOGUE

PAGE = Path(__file__).parents[2] / "docs/features.md"
HEADER = "| # | Feature | Group | Unit | Formula | Look-ahead |\n|---|---|---|---|---|---|\n"


def rows():
    return "".join(
        f"| {number} | `{f.name}` | {f.group} | {f.unit} | {f.formula} | {f.look_ahead} |\n"
        for number, f in enumerate(CATALOGUE, 1)
    )


def test_the_page_ends_with_the_catalogue():
    assert PAGE.read_text("utf-8").partition(HEADER)[2] == rows()


if __name__ == "__main__":
    PAGE.write_text(PAGE.read_text("utf-8").partition(HEADER)[0] + HEADER + rows(), "utf-8")
