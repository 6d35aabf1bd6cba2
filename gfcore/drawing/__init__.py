"""Pictures of levels, graphs, routes and runs, in the game's colours."""

from gfcore.drawing.animation import save_animation, save_run
from gfcore.drawing.frames import FrameRenderer
from gfcore.drawing.picture import Picture, check_picture_path, draw
from gfcore.drawing.viewer import Page, view

__all__ = ["FrameRenderer", "Page", "Picture", "check_picture_path", "draw", "save_animation", "save_run", "view"]
