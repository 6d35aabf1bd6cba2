from PIL import Image

from gfcore import demo


def test_the_demo_routes_solves_and_draws(capsys, tmp_path):
    demo.main(tmp_path / "out")
    assert capsys.readouterr().out.count("9 of 9 diamonds") == 2
    with Image.open(tmp_path / "out/route.png") as route, Image.open(tmp_path / "out/solve.gif") as run:
        assert route.size == (1280, 800)
        assert run.n_frames > 100
