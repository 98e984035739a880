"""The course as a static website. docs/site.md says how the parts fit."""
