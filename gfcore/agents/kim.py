"""The rectangle agent of Kim, Yoon and Kim (2014): Monte-Carlo tree search over a graph whose edges carry shapes."""

from gfcore.agents.thesis import ThesisAgent


class KimAgent(ThesisAgent):
    """The paper describes no driver, and only outlines a graph that is like the thesis's, so it shares both."""

    def __init__(self, iterations: int | None = None) -> None:
        super().__init__("mcts", "thesis", iterations)
