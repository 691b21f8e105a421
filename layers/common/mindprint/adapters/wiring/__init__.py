"""Part of the composition root: one module for each named port, with `build(settings)`."""
