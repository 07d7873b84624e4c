"""The HTTP API, the protocols of other tools, and the page. Needs the `serve` extra."""
