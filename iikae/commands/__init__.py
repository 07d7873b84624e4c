"""The commands. Each parses, calls and prints, and imports the library only when it runs, to start quickly."""
