"""How well coders, or a coder and the model, agree."""
