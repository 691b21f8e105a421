"""Lifts positions, reasons and trade-offs out of raw text, for the local engine."""
