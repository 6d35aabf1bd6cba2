"""The cooperative graph: the places of each character, the moves between them, and their product."""
