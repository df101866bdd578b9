"""Translation memory, drafts by a language model, and what they cost."""
