"""The engine and the embedder on any OpenAI-compatible server."""
