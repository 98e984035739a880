"""Sphinx's settings. The build gives `language` on the command line."""

from course_lib.support.paths import COURSE

extensions = ["myst_parser", "tools.site.extension"]
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
smartquotes = False
pygments_style = "default"

html_theme = "theme"
html_theme_path = ["."]
html_math_renderer = "mathml"
html_additional_pages = {"search": "search.html"}
html_permalinks = html_use_index = html_copy_source = False

# The styles and the Arabic font that the notebooks use.
_shared = COURSE / "jupyter" / "labextension" / "static"
html_static_path = [str(path) for path in sorted(_shared.iterdir()) if path.suffix != ".js"]
