"""The circle's navigator: routes through its graph, and model-based feedback that carries them out."""
