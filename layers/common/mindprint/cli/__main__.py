"""`python -m mindprint.cli`."""

from mindprint.cli.main import main

main()
