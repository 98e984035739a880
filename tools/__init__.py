"""Tools for the course's authors. They are not installed with it."""
