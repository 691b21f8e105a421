"""The local engine and embedder: ONNX Runtime, no key, and nothing leaves the machine."""
