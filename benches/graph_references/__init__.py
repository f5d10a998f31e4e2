"""Each language's calls as its own compiler resolves them, for graph_calls.py."""
