# `sam build` runs this from the repository's root, as template.yaml asks.

build-CommonLayer:
	$(MAKE) --file Makefile .tools/bin/uv
	deploy/build-layer "$(ARTIFACTS_DIR)"
