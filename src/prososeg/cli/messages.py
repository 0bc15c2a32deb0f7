"""What commands say beside their results."""

import sys


def say(message: object) -> None:
    """Print one line on standard error, under the program's name."""
    print(f"prososeg: {message}", file=sys.stderr)
