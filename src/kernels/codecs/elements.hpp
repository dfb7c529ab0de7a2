// Every codec.
#pragma once

#include "kernels/codecs/ieee.hpp"
#include "kernels/codecs/integer.hpp"
#include "kernels/codecs/small_float.hpp"
