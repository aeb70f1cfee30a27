"""The course as a static web site. docs/site.md describes how its parts fit together."""
