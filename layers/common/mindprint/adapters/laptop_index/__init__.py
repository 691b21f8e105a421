"""The search index on a laptop: kept in a SQLite file, searched in memory with numpy."""
