"""Which documents are one article or film, and which of those are held out."""
