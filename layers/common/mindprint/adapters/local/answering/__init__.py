"""How the local engine answers: what a statement is for and against, and which option suits it."""
