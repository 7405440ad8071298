"""`python -m blobfish`."""

from blobfish.cli.main import main

main()
