"""Drafts: from the memory where it has the text, and else from a language model whose every answer is checked."""
