"""Speeds up a PyTorch model on the CPU with one line, for inference: model = nkernels.torch.optimize(model)"""

from ._attention import scaled_dot_product_attention
from ._layers import Linear, RMSNorm
from ._optimize import optimize

__all__ = ["Linear", "RMSNorm", "optimize", "scaled_dot_product_attention"]
