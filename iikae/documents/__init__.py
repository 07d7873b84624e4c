"""Takes the texts out of a document and puts translations back, leaving all else as it was."""
