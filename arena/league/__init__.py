"""The stored bots, the tournaments between them, and the one rating scale that each game keeps."""
