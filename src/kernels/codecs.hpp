// Every codec.
#pragma once

#include "kernels/codec_ieee.hpp"
#include "kernels/codec_integer.hpp"
#include "kernels/codec_small_float.hpp"
