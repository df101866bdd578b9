"""What the product knows about language: locales, plurals, message syntaxes and checks. No I/O."""
