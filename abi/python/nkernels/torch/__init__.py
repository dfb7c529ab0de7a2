"""Speeds up a PyTorch model on the CPU with one line, for inference: model = nkernels.torch.optimize(model)"""

from ._attention import scaled_dot_product_attention
from ._linear import Linear
from ._norms import LayerNorm, RMSNorm
from ._optimize import optimize

__all__ = ["LayerNorm", "Linear", "RMSNorm", "optimize", "scaled_dot_product_attention"]
