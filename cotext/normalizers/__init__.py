"""Text to text: cleaning, sentence splitting, headings and alignment."""
