"""Where the prose of plain text, Markdown and subtitles lies, with offsets into the unchanged file."""
