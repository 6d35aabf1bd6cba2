"""One self-contained web page that plays runs and steps through a search."""

from gfcore.drawing.viewer.page import Page, check_page_path, view

__all__ = ["Page", "check_page_path", "view"]
