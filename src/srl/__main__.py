"""`python -m srl`."""

from srl.cli import main

if __name__ == "__main__":
    main()
