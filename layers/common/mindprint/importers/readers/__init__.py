"""One module for each format. A reader turns a file into drafts, and tallies what it skips."""
