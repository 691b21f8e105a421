"""From the bytes of a memory file to the claims in it. No I/O."""
