"""The steps of attention as separate calls, for writing a variant that nkernels.attention lacks.

A tile is an array or a tensor of two axes with any strides, in f32 unless a call says otherwise. Calls without a result
change their tile in place. All run on the calling thread, without the GIL.
"""

from ._core.tile import *  # noqa: F403
