"""`python -m prososeg`."""

from prososeg.cli import main

if __name__ == "__main__":
    main()
