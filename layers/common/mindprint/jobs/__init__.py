"""Jobs: input is stored first, then worked off in small steps that can each be repeated."""
