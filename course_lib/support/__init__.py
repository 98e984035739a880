"""What the rest of the library stands on: input checks, language, paths, cards and the list of lessons."""
