# paddle: 2.6.2
# fixed on: 3.3.1
"""Sets a predictor's option as PaddleX 3 does for every model."""

from paddle import inference

config = inference.Config()
config.set_optimization_level(3)
