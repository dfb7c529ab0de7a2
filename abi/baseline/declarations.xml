<abi-corpus version='2.1'>
  <elf-variable-symbols>
    <elf-symbol name='the_NK_ACTIVATION_ABS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_ATAN' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_CEIL' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_COS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_ELU' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_ERF' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_EXP' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_FLOOR' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_GELU' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_GELU_TANH' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_HARD_SIGMOID' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_HARD_SWISH' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_LOG' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_LOG_SIGMOID' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_MISH' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_NEG' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_NONE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_RECIPROCAL' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_RELU' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_ROUND' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_RSQRT' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_SIGMOID' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_SIGN' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_SILU' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_SIN' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_SOFTPLUS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_SOFTSIGN' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_SQRT' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_TAN' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ACTIVATION_TANH' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ARRANGEMENT_PARTITIONED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ARRANGEMENT_ROW_MAJOR' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ARRANGEMENT_STRIDED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_BAND_ALL' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_BAND_CAUSAL' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_BAND_WINDOW' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ENCODING_AFFINE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ENCODING_CODEBOOK' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ENCODING_GGUF' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ENCODING_SCALED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_BUFFER_TOO_SMALL' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_CANCELLED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_DEPTH_OVERFLOW' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_INVALID_OPTION' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_MISFIT' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_NOT_A_PACK' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_NOT_CONTIGUOUS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_NOT_FINITE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_NOT_POSITIVE_DEFINITE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_NULL_POINTER' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_OUT_OF_MEMORY' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_OUT_OF_RANGE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_OVERFLOW' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_OVERLAP' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_PACK_CORRUPT' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_PACK_TRUNCATED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_PACK_UNSEALED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_PACK_VERSION' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_RANK' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_SHAPE_MISMATCH' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_SINGULAR' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_SIZE_OVERFLOW' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_STRIDE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_THREAD_START' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_TYPE_MISMATCH' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ERROR_UNSUPPORTED_TYPE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLAG_ACCUMULATE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLAG_ALONG_ROWS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLAG_BANK_SCALE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLAG_COMPENSATED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLAG_DESCENDING' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLAG_GRID_OF_PARTS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLAG_MIRROR' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLAG_RENORMALIZE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLAG_ROUND_TO_BF16' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLAG_SIGNED_BITS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLAG_STRUCTURE_ONLY' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLAG_TIES_TO_EVEN' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLAG_TRANSPOSE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLAG_UNIT_DIAGONAL' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLAG_UPPER' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLAG_VECTORS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLOAT_CUSTOM' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLOAT_E2M1' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLOAT_E2M3' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLOAT_E3M2' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLOAT_E4M3' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLOAT_E4M3FNUZ' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLOAT_E5M2' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_FLOAT_E5M2FNUZ' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_BF16' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_F16' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_F32' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_F8_E4M3' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_IQ1_M' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_IQ1_S' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_IQ2_S' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_IQ2_XS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_IQ2_XXS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_IQ3_S' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_IQ3_XXS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_IQ4_NL' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_IQ4_XS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_MXFP4' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_NVFP4' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_Q1_0' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_Q2_0' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_Q2_K' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_Q3_K' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_Q4_0' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_Q4_1' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_Q4_K' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_Q5_0' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_Q5_1' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_Q5_K' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_Q6_K' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_Q8_0' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_TQ1_0' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_GGUF_TQ2_0' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_LINALG_CHOLESKY' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_LINALG_DET' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_LINALG_LU' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_LINALG_LU_SOLVE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_LINALG_QR' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_LINALG_SOLVE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_LINALG_SOLVE_TRIANGULAR' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_LINALG_SVD' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_MAX_AXES' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_MAX_DIMENSIONS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_MAX_HEAD_DEPTH' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_MAX_PIECES' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_MAX_RANK' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_MAX_THREADS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_METRIC_ANGULAR' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_METRIC_DOT' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_METRIC_EUCLIDEAN' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_METRIC_HAMMING' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_METRIC_JACCARD' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_METRIC_SQUARED_EUCLIDEAN' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_MX_BLOCK' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_NORM_LAYER' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_NORM_RMS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_NORM_SOFTMAX' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_NVFP4_BLOCK' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ORDER_NCHW' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_ORDER_NHWC' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_PACK_ATTENTION' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_PACK_COMPRESSED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_PACK_ENCODED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_PACK_FILTERS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_PACK_MATRIX' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_PAIRING_INTERLEAVED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_PAIRING_SPLIT_HALF' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_PRECISION_EXACT' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_PRECISION_FAST' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_PRECISION_INT8' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_Q10_ONE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_REASON_CROSSES_ROW' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_REASON_CUTS_PIECE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_REASON_NOT_AN_AXIS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_REASON_NOT_A_MULTIPLE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_REASON_NOT_CONTIGUOUS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_SCALING_MX' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_SCALING_MX_CEILING' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_SCALING_NONE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_SCALING_NVFP4' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_SCALING_ROW' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_SCALING_TENSOR' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_STORAGE_ENCODED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_STORAGE_PACKED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_STORAGE_STRIDED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_SUCCESS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_TYPE_BF16' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_TYPE_E2M1' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_TYPE_E2M3' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_TYPE_E3M2' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_TYPE_E4M3' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_TYPE_E5M2' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_TYPE_F16' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_TYPE_F32' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_TYPE_F64' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_TYPE_I32' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_TYPE_I4' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_TYPE_I64' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_TYPE_I8' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_TYPE_NONE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_TYPE_U1' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_TYPE_U32' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_TYPE_U4' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_TYPE_U8' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_NK_VERSION_MAJOR' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_activate' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_activation_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_activation_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_packed_bf16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_packed_e2m1' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_packed_e2m3' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_packed_e3m2' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_packed_e4m3' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_packed_e5m2' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_packed_f16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_packed_f32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_packed_f64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_packed_i4' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_packed_i8' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_packed_u4' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_packed_u8' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_symmetric_bf16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_symmetric_e2m1' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_symmetric_e2m3' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_symmetric_e3m2' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_symmetric_e4m3' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_symmetric_e5m2' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_symmetric_f16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_symmetric_f32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_symmetric_f64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_symmetric_i4' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_symmetric_i8' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_symmetric_u4' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_angulars_symmetric_u8' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_argsort' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_arrangement_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_info_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_merge' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_pack' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_pack_bf16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_pack_e4m3' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_pack_f16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_pack_f32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_pack_i8' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_pack_size' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_pack_size_bf16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_pack_size_e4m3' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_pack_size_f16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_pack_size_f32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_pack_size_i8' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_packed_bf16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_packed_e4m3' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_packed_f16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_packed_f32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_packed_i8' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_packed_info' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_packed_lengths' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_packed_shape' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_paged' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_rope_bf16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_rope_e4m3' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_rope_f16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_rope_f32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_shared_size' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_strided' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_attention_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_band_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_bf16_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_axpy' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_axpy_f32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_axpy_f64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_axpy_i64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_dot' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_dot_f32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_dot_f64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_dot_i64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_gemm' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_gemm_f32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_gemm_f64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_gemm_i64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_gemv' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_gemv_f32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_gemv_f64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_gemv_i64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_matmul' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_matmul_f32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_matmul_f64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_matmul_i64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_scale' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_scale_f32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_scale_f64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_blas_scale_i64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_box_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_clamped_swiglu' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_compaction_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_compressed_pack' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_compressed_pack_size' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_compression_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_convert' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_convolution_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_cpu_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_default_threads' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_describe' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dimension_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_distances' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_distances_symmetric' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_bf16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_e2m1' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_e2m3' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_e3m2' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_e4m3' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_e5m2' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_f16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_f32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_f64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_i4' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_i8' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_size_bf16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_size_e2m1' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_size_e2m3' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_size_e3m2' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_size_e4m3' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_size_e5m2' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_size_f16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_size_f32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_size_f64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_size_i4' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_size_i8' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_size_u1' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_size_u4' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_size_u8' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_u1' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_u4' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_pack_u8' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_packed_bf16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_packed_e2m1' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_packed_e2m3' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_packed_e3m2' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_packed_e4m3' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_packed_e5m2' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_packed_f16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_packed_f32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_packed_f64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_packed_i4' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_packed_i8' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_packed_shape' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_packed_u1' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_packed_u4' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_packed_u8' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_symmetric' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_symmetric_bf16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_symmetric_e2m1' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_symmetric_e2m3' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_symmetric_e3m2' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_symmetric_e4m3' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_symmetric_e5m2' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_symmetric_f16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_symmetric_f32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_symmetric_f64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_symmetric_i4' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_symmetric_i8' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_symmetric_u1' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_symmetric_u4' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_dots_symmetric_u8' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_e2m1_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_e2m3_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_e3m2_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_e4m3_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_e5m2_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_encoded_pack' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_encoded_pack_size' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_encoded_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_encoding_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_packed_bf16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_packed_e2m1' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_packed_e2m3' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_packed_e3m2' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_packed_e4m3' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_packed_e5m2' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_packed_f16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_packed_f32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_packed_f64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_packed_i4' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_packed_i8' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_packed_u4' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_packed_u8' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_symmetric_bf16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_symmetric_e2m1' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_symmetric_e2m3' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_symmetric_e3m2' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_symmetric_e4m3' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_symmetric_e5m2' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_symmetric_f16' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_symmetric_f32' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_symmetric_f64' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_symmetric_i4' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_symmetric_i8' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_symmetric_u4' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_euclideans_symmetric_u8' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_executor_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_f16_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_f32_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_f64_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_flags_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_format_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_gated' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_gather_rows' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_gguf_info' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_gguf_info_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_gguf_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_gguf_type' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_grouped_matmul' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_hammings_packed_u1' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_hammings_symmetric_u1' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_i32_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_i4_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_i8_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_image_order_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_images_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_isa_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_jaccards_packed_u1' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_jaccards_symmetric_u1' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kernel_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kernel_info' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kernel_info_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_append' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_copy_page' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_ledger_add' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_ledger_append' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_ledger_commit' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_ledger_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_ledger_current_plan' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_ledger_destroy' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_ledger_free_pages' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_ledger_keep' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_ledger_plan' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_ledger_remove' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_ledger_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_ledger_table' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_page_bytes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_plan_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_pool_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_rows_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_sequence_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_strided_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_kv_table_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_last_error' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_layout_add_axis' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_layout_add_dimension' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_layout_alignment' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_layout_compaction' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_layout_elements' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_layout_gather' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_layout_holds' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_layout_init' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_layout_pack' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_layout_scatter' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_layout_serves' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_layout_set_paging' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_layout_set_partitioning' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_layout_set_strides' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_layout_split' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_layout_stores' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_layout_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_layout_vector_tile' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_linalg_call_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_linalg_cholesky' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_linalg_det' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_linalg_logdet' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_linalg_lu' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_linalg_lu_solve' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_linalg_qr' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_linalg_solve' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_linalg_solve_triangular' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_linalg_svd' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_linalg_workspace_size' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_list_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_lists_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_match_sink_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_match_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_matmul' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_matmul_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_matrix_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_maxsim' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_metric_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_misfit_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_norm_kind_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_norm_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_normalize' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_options_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_output_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_output_tensor_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_pack' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_pack_kind_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_pack_size' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_packed_append' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_packed_format' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_packed_info' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_packed_info_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_packed_remove' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_packed_replace' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_packed_reserve' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_packed_seal' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_packed_swap_remove' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_packed_truncate' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_packed_verify' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_packed_view' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_pairing_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_parallel_for_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_partitioning_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_piece_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_pool_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_pool_destroy' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_pool_executor' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_pool_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_precision_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_progress_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_q_conv2d' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_q_conv2d_pack' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_q_conv2d_pack_size' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_q_conv2d_packed_shape' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_q_conv2d_shape' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_q_matmul' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_quantize' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_radius_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_reason_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_release_scratch' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_requantization_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_result_type' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_rms_norm' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_rope' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_rope_angles' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_rope_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_route' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_route_sigmoid' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_router_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_scaling_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_score_candidates' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_score_pair' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_score_rows' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_scorer_init' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_scorer_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_search' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_search_lists' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_search_merge' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_search_radius' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_search_radius_symmetric' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_search_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_search_workspace_size' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_small_float_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_sort' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_sort_workspace_size' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_spline' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_status_is_valid' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_status_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_status_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_storage_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_task_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_tensor_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_term_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_tile_copy' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_tile_divide_rows' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_tile_exp_difference' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_tile_fill' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_tile_masked_softmax_step' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_tile_multiply_add' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_tile_multiply_rows' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_tile_row_max' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_tile_row_sum' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_tile_scale_band' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_tile_scale_mask' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_tile_softmax_step' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_tile_write_results' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_tile_zero' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_type_bits' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_type_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_type_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_u1_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_u32_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_u4_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_u8_t' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='the_nk_version' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-variable-symbols>
  <abi-instr address-size='64' path='probe.c' language='LANG_C99'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='of_NK_ACTIVATION_ABS' id='7bc32b85'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_ABS' value='20'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_ATAN' id='3727edd9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_ATAN' value='29'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_CEIL' id='b3489f72'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_CEIL' value='24'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_COS' id='a0bbd132'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_COS' value='27'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_ELU' id='2c1bd285'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_ELU' value='10'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_ERF' id='6949522a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_ERF' value='22'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_EXP' id='6f3a5112'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_EXP' value='14'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_FLOOR' id='bfd06077'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_FLOOR' value='23'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_GELU' id='49d14688'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_GELU' value='2'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_GELU_TANH' id='82da7ce0'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_GELU_TANH' value='3'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_HARD_SIGMOID' id='81a556e1'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_HARD_SIGMOID' value='12'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_HARD_SWISH' id='21c7df17'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_HARD_SWISH' value='13'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_LOG' id='4fe40c1b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_LOG' value='15'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_LOG_SIGMOID' id='a24f0894'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_LOG_SIGMOID' value='9'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_MISH' id='16a492fa'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_MISH' value='8'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_NEG' id='573b11eb'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_NEG' value='19'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_NONE' id='ddec81ed'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_NONE' value='0'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_RECIPROCAL' id='60b16ef7'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_RECIPROCAL' value='18'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_RELU' id='f16d8855'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_RELU' value='1'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_ROUND' id='3f088c21'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_ROUND' value='25'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_RSQRT' id='e8c11e9d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_RSQRT' value='17'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_SIGMOID' id='05f62029'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_SIGMOID' value='5'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_SIGN' id='cc87b016'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_SIGN' value='21'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_SILU' id='03a24a28'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_SILU' value='4'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_SIN' id='c5558347'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_SIN' value='26'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_SOFTPLUS' id='b713660b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_SOFTPLUS' value='7'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_SOFTSIGN' id='3781d812'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_SOFTSIGN' value='11'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_SQRT' id='fcbc640d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_SQRT' value='16'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_TAN' id='5db3427e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_TAN' value='28'/>
    </enum-decl>
    <enum-decl name='of_NK_ACTIVATION_TANH' id='b7313b02'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ACTIVATION_TANH' value='6'/>
    </enum-decl>
    <enum-decl name='of_NK_ARRANGEMENT_PARTITIONED' id='fb9c589a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ARRANGEMENT_PARTITIONED' value='2'/>
    </enum-decl>
    <enum-decl name='of_NK_ARRANGEMENT_ROW_MAJOR' id='b5954bb3'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ARRANGEMENT_ROW_MAJOR' value='0'/>
    </enum-decl>
    <enum-decl name='of_NK_ARRANGEMENT_STRIDED' id='9a20b04a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ARRANGEMENT_STRIDED' value='1'/>
    </enum-decl>
    <enum-decl name='of_NK_BAND_ALL' id='0f8568ed'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_BAND_ALL' value='0'/>
    </enum-decl>
    <enum-decl name='of_NK_BAND_CAUSAL' id='244ee8af'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_BAND_CAUSAL' value='1'/>
    </enum-decl>
    <enum-decl name='of_NK_BAND_WINDOW' id='0c7a7282'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_BAND_WINDOW' value='2'/>
    </enum-decl>
    <enum-decl name='of_NK_ENCODING_AFFINE' id='bc04d237'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ENCODING_AFFINE' value='3'/>
    </enum-decl>
    <enum-decl name='of_NK_ENCODING_CODEBOOK' id='a091b858'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ENCODING_CODEBOOK' value='4'/>
    </enum-decl>
    <enum-decl name='of_NK_ENCODING_GGUF' id='688c00cd'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ENCODING_GGUF' value='1'/>
    </enum-decl>
    <enum-decl name='of_NK_ENCODING_SCALED' id='d86aa942'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ENCODING_SCALED' value='2'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_BUFFER_TOO_SMALL' id='b92b66e2'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_BUFFER_TOO_SMALL' value='9'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_CANCELLED' id='84affccc'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_CANCELLED' value='15'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_DEPTH_OVERFLOW' id='4f029eb5'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_DEPTH_OVERFLOW' value='4'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_INVALID_OPTION' id='56d3887c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_INVALID_OPTION' value='11'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_MISFIT' id='c0d9424f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_MISFIT' value='20'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_NOT_A_PACK' id='1059befa'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_NOT_A_PACK' value='7'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_NOT_CONTIGUOUS' id='c90f129f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_NOT_CONTIGUOUS' value='22'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_NOT_FINITE' id='81aac700'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_NOT_FINITE' value='26'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_NOT_POSITIVE_DEFINITE' id='f240b879'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_NOT_POSITIVE_DEFINITE' value='25'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_NULL_POINTER' id='8c94e79e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_NULL_POINTER' value='1'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_OUT_OF_MEMORY' id='1cfa9b15'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_OUT_OF_MEMORY' value='13'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_OUT_OF_RANGE' id='b6cb0a77'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_OUT_OF_RANGE' value='10'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_OVERFLOW' id='37a5993b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_OVERFLOW' value='23'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_OVERLAP' id='a74e2258'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_OVERLAP' value='12'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_PACK_CORRUPT' id='b35fefea'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_PACK_CORRUPT' value='17'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_PACK_TRUNCATED' id='8566ec41'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_PACK_TRUNCATED' value='18'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_PACK_UNSEALED' id='0faa6c5e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_PACK_UNSEALED' value='19'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_PACK_VERSION' id='40617e0f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_PACK_VERSION' value='16'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_RANK' id='4b834f37'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_RANK' value='21'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_SHAPE_MISMATCH' id='3b4a85bf'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_SHAPE_MISMATCH' value='6'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_SINGULAR' id='a78d8390'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_SINGULAR' value='24'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_SIZE_OVERFLOW' id='3865cb97'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_SIZE_OVERFLOW' value='3'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_STRIDE' id='b47a4908'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_STRIDE' value='2'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_THREAD_START' id='05a48802'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_THREAD_START' value='14'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_TYPE_MISMATCH' id='d337397a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_TYPE_MISMATCH' value='5'/>
    </enum-decl>
    <enum-decl name='of_NK_ERROR_UNSUPPORTED_TYPE' id='1f7d2845'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ERROR_UNSUPPORTED_TYPE' value='8'/>
    </enum-decl>
    <enum-decl name='of_NK_FLAG_ACCUMULATE' id='6be9326b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLAG_ACCUMULATE' value='1'/>
    </enum-decl>
    <enum-decl name='of_NK_FLAG_ALONG_ROWS' id='2d200df2'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLAG_ALONG_ROWS' value='32768'/>
    </enum-decl>
    <enum-decl name='of_NK_FLAG_BANK_SCALE' id='525fc5f2'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLAG_BANK_SCALE' value='8192'/>
    </enum-decl>
    <enum-decl name='of_NK_FLAG_COMPENSATED' id='da5a2522'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLAG_COMPENSATED' value='4'/>
    </enum-decl>
    <enum-decl name='of_NK_FLAG_DESCENDING' id='94707743'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLAG_DESCENDING' value='2048'/>
    </enum-decl>
    <enum-decl name='of_NK_FLAG_GRID_OF_PARTS' id='f8b34576'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLAG_GRID_OF_PARTS' value='16384'/>
    </enum-decl>
    <enum-decl name='of_NK_FLAG_MIRROR' id='15e8c80a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLAG_MIRROR' value='2'/>
    </enum-decl>
    <enum-decl name='of_NK_FLAG_RENORMALIZE' id='636e2dc3'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLAG_RENORMALIZE' value='64'/>
    </enum-decl>
    <enum-decl name='of_NK_FLAG_ROUND_TO_BF16' id='c1d8e9b1'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLAG_ROUND_TO_BF16' value='32'/>
    </enum-decl>
    <enum-decl name='of_NK_FLAG_SIGNED_BITS' id='103442f6'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLAG_SIGNED_BITS' value='8'/>
    </enum-decl>
    <enum-decl name='of_NK_FLAG_STRUCTURE_ONLY' id='dc64309d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLAG_STRUCTURE_ONLY' value='16'/>
    </enum-decl>
    <enum-decl name='of_NK_FLAG_TIES_TO_EVEN' id='4036738f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLAG_TIES_TO_EVEN' value='128'/>
    </enum-decl>
    <enum-decl name='of_NK_FLAG_TRANSPOSE' id='5fb0f4a8'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLAG_TRANSPOSE' value='512'/>
    </enum-decl>
    <enum-decl name='of_NK_FLAG_UNIT_DIAGONAL' id='3363340f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLAG_UNIT_DIAGONAL' value='1024'/>
    </enum-decl>
    <enum-decl name='of_NK_FLAG_UPPER' id='cdcfc78f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLAG_UPPER' value='256'/>
    </enum-decl>
    <enum-decl name='of_NK_FLAG_VECTORS' id='7c04d63b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLAG_VECTORS' value='4096'/>
    </enum-decl>
    <enum-decl name='of_NK_FLOAT_CUSTOM' id='500c4dea'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLOAT_CUSTOM' value='8'/>
    </enum-decl>
    <enum-decl name='of_NK_FLOAT_E2M1' id='30146fdc'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLOAT_E2M1' value='7'/>
    </enum-decl>
    <enum-decl name='of_NK_FLOAT_E2M3' id='32147302'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLOAT_E2M3' value='5'/>
    </enum-decl>
    <enum-decl name='of_NK_FLOAT_E3M2' id='95e1c8a6'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLOAT_E3M2' value='6'/>
    </enum-decl>
    <enum-decl name='of_NK_FLOAT_E4M3' id='b4ac38f4'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLOAT_E4M3' value='1'/>
    </enum-decl>
    <enum-decl name='of_NK_FLOAT_E4M3FNUZ' id='eb0bc2e7'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLOAT_E4M3FNUZ' value='3'/>
    </enum-decl>
    <enum-decl name='of_NK_FLOAT_E5M2' id='888dc6a0'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLOAT_E5M2' value='2'/>
    </enum-decl>
    <enum-decl name='of_NK_FLOAT_E5M2FNUZ' id='16c747eb'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_FLOAT_E5M2FNUZ' value='4'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_BF16' id='750eaa3f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_BF16' value='30'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_F16' id='d9a1240d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_F16' value='1'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_F32' id='c59c8763'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_F32' value='0'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_F8_E4M3' id='b4f1815a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_F8_E4M3' value='43'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_IQ1_M' id='98f0fab1'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_IQ1_M' value='29'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_IQ1_S' id='a2f10a6f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_IQ1_S' value='19'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_IQ2_S' id='537ba7b6'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_IQ2_S' value='22'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_IQ2_XS' id='58baa338'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_IQ2_XS' value='17'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_IQ2_XXS' id='d8c210be'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_IQ2_XXS' value='16'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_IQ3_S' id='d0040031'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_IQ3_S' value='21'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_IQ3_XXS' id='2ed11c21'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_IQ3_XXS' value='18'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_IQ4_NL' id='e8f93cd1'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_IQ4_NL' value='20'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_IQ4_XS' id='29cc8386'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_IQ4_XS' value='23'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_MXFP4' id='a6bfc785'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_MXFP4' value='39'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_NVFP4' id='99420802'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_NVFP4' value='40'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_Q1_0' id='4ffa2831'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_Q1_0' value='41'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_Q2_0' id='5396041c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_Q2_0' value='42'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_Q2_K' id='ee95651d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_Q2_K' value='10'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_Q3_K' id='c20d8a92'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_Q3_K' value='11'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_Q4_0' id='f5439b5a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_Q4_0' value='2'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_Q4_1' id='f6439ced'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_Q4_1' value='3'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_Q4_K' id='7c42dcdf'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_Q4_K' value='12'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_Q5_0' id='7a1be245'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_Q5_0' value='6'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_Q5_1' id='791be0b2'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_Q5_1' value='7'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_Q5_K' id='6f1bd0f4'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_Q5_K' value='13'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_Q6_K' id='db32b671'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_Q6_K' value='14'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_Q8_0' id='21dfbe6e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_Q8_0' value='8'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_TQ1_0' id='41a7f555'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_TQ1_0' value='34'/>
    </enum-decl>
    <enum-decl name='of_NK_GGUF_TQ2_0' id='c6803c40'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_GGUF_TQ2_0' value='35'/>
    </enum-decl>
    <enum-decl name='of_NK_LINALG_CHOLESKY' id='482e915e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_LINALG_CHOLESKY' value='5'/>
    </enum-decl>
    <enum-decl name='of_NK_LINALG_DET' id='c3cdbfab'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_LINALG_DET' value='6'/>
    </enum-decl>
    <enum-decl name='of_NK_LINALG_LU' id='a79bc2e5'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_LINALG_LU' value='2'/>
    </enum-decl>
    <enum-decl name='of_NK_LINALG_LU_SOLVE' id='33debee1'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_LINALG_LU_SOLVE' value='3'/>
    </enum-decl>
    <enum-decl name='of_NK_LINALG_QR' id='62d0c4a9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_LINALG_QR' value='7'/>
    </enum-decl>
    <enum-decl name='of_NK_LINALG_SOLVE' id='afca8c55'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_LINALG_SOLVE' value='1'/>
    </enum-decl>
    <enum-decl name='of_NK_LINALG_SOLVE_TRIANGULAR' id='deb490eb'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_LINALG_SOLVE_TRIANGULAR' value='4'/>
    </enum-decl>
    <enum-decl name='of_NK_LINALG_SVD' id='b44b42c9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_LINALG_SVD' value='8'/>
    </enum-decl>
    <enum-decl name='of_NK_MAX_AXES' id='29e159d0'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_MAX_AXES' value='8'/>
    </enum-decl>
    <enum-decl name='of_NK_MAX_DIMENSIONS' id='d3cf59f8'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_MAX_DIMENSIONS' value='12'/>
    </enum-decl>
    <enum-decl name='of_NK_MAX_HEAD_DEPTH' id='7e8a6f61'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_MAX_HEAD_DEPTH' value='1024'/>
    </enum-decl>
    <enum-decl name='of_NK_MAX_PIECES' id='3d3724ba'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_MAX_PIECES' value='16'/>
    </enum-decl>
    <enum-decl name='of_NK_MAX_RANK' id='38b8b0cf'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_MAX_RANK' value='8'/>
    </enum-decl>
    <enum-decl name='of_NK_MAX_THREADS' id='cb50138e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_MAX_THREADS' value='1024'/>
    </enum-decl>
    <enum-decl name='of_NK_METRIC_ANGULAR' id='60add743'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_METRIC_ANGULAR' value='1'/>
    </enum-decl>
    <enum-decl name='of_NK_METRIC_DOT' id='9d347f7a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_METRIC_DOT' value='0'/>
    </enum-decl>
    <enum-decl name='of_NK_METRIC_EUCLIDEAN' id='59647785'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_METRIC_EUCLIDEAN' value='2'/>
    </enum-decl>
    <enum-decl name='of_NK_METRIC_HAMMING' id='bd769596'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_METRIC_HAMMING' value='4'/>
    </enum-decl>
    <enum-decl name='of_NK_METRIC_JACCARD' id='b47ddc1d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_METRIC_JACCARD' value='5'/>
    </enum-decl>
    <enum-decl name='of_NK_METRIC_SQUARED_EUCLIDEAN' id='5863279b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_METRIC_SQUARED_EUCLIDEAN' value='3'/>
    </enum-decl>
    <enum-decl name='of_NK_MX_BLOCK' id='6664eeed'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_MX_BLOCK' value='32'/>
    </enum-decl>
    <enum-decl name='of_NK_NORM_LAYER' id='4e2c06ee'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_NORM_LAYER' value='0'/>
    </enum-decl>
    <enum-decl name='of_NK_NORM_RMS' id='2cc6b429'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_NORM_RMS' value='1'/>
    </enum-decl>
    <enum-decl name='of_NK_NORM_SOFTMAX' id='453649d1'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_NORM_SOFTMAX' value='2'/>
    </enum-decl>
    <enum-decl name='of_NK_NVFP4_BLOCK' id='82d2a5fa'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_NVFP4_BLOCK' value='16'/>
    </enum-decl>
    <enum-decl name='of_NK_ORDER_NCHW' id='1ba54539'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ORDER_NCHW' value='0'/>
    </enum-decl>
    <enum-decl name='of_NK_ORDER_NHWC' id='eee0f4df'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_ORDER_NHWC' value='1'/>
    </enum-decl>
    <enum-decl name='of_NK_PACK_ATTENTION' id='9176ff3e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_PACK_ATTENTION' value='2'/>
    </enum-decl>
    <enum-decl name='of_NK_PACK_COMPRESSED' id='e0eb1935'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_PACK_COMPRESSED' value='5'/>
    </enum-decl>
    <enum-decl name='of_NK_PACK_ENCODED' id='f2f1e1f2'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_PACK_ENCODED' value='3'/>
    </enum-decl>
    <enum-decl name='of_NK_PACK_FILTERS' id='98b8df6b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_PACK_FILTERS' value='4'/>
    </enum-decl>
    <enum-decl name='of_NK_PACK_MATRIX' id='58dfa271'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_PACK_MATRIX' value='1'/>
    </enum-decl>
    <enum-decl name='of_NK_PAIRING_INTERLEAVED' id='88433b8a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_PAIRING_INTERLEAVED' value='1'/>
    </enum-decl>
    <enum-decl name='of_NK_PAIRING_SPLIT_HALF' id='c989bd6b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_PAIRING_SPLIT_HALF' value='0'/>
    </enum-decl>
    <enum-decl name='of_NK_PRECISION_EXACT' id='efa3a476'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_PRECISION_EXACT' value='0'/>
    </enum-decl>
    <enum-decl name='of_NK_PRECISION_FAST' id='fe8e38d1'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_PRECISION_FAST' value='2'/>
    </enum-decl>
    <enum-decl name='of_NK_PRECISION_INT8' id='a0948d50'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_PRECISION_INT8' value='1'/>
    </enum-decl>
    <enum-decl name='of_NK_Q10_ONE' id='d93abb13'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_Q10_ONE' value='1024'/>
    </enum-decl>
    <enum-decl name='of_NK_REASON_CROSSES_ROW' id='a943fdc6'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_REASON_CROSSES_ROW' value='4'/>
    </enum-decl>
    <enum-decl name='of_NK_REASON_CUTS_PIECE' id='8a62063f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_REASON_CUTS_PIECE' value='2'/>
    </enum-decl>
    <enum-decl name='of_NK_REASON_NOT_AN_AXIS' id='7841772e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_REASON_NOT_AN_AXIS' value='5'/>
    </enum-decl>
    <enum-decl name='of_NK_REASON_NOT_A_MULTIPLE' id='43269f8d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_REASON_NOT_A_MULTIPLE' value='1'/>
    </enum-decl>
    <enum-decl name='of_NK_REASON_NOT_CONTIGUOUS' id='62d30a8d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_REASON_NOT_CONTIGUOUS' value='3'/>
    </enum-decl>
    <enum-decl name='of_NK_SCALING_MX' id='e1c87ced'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_SCALING_MX' value='3'/>
    </enum-decl>
    <enum-decl name='of_NK_SCALING_MX_CEILING' id='ca98177d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_SCALING_MX_CEILING' value='4'/>
    </enum-decl>
    <enum-decl name='of_NK_SCALING_NONE' id='2e2470c2'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_SCALING_NONE' value='0'/>
    </enum-decl>
    <enum-decl name='of_NK_SCALING_NVFP4' id='a7830602'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_SCALING_NVFP4' value='5'/>
    </enum-decl>
    <enum-decl name='of_NK_SCALING_ROW' id='6c136b94'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_SCALING_ROW' value='2'/>
    </enum-decl>
    <enum-decl name='of_NK_SCALING_TENSOR' id='72c960b9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_SCALING_TENSOR' value='1'/>
    </enum-decl>
    <enum-decl name='of_NK_STORAGE_ENCODED' id='6c1df28e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_STORAGE_ENCODED' value='2'/>
    </enum-decl>
    <enum-decl name='of_NK_STORAGE_PACKED' id='020e1614'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_STORAGE_PACKED' value='1'/>
    </enum-decl>
    <enum-decl name='of_NK_STORAGE_STRIDED' id='757d3317'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_STORAGE_STRIDED' value='0'/>
    </enum-decl>
    <enum-decl name='of_NK_SUCCESS' id='9bd0a139'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_SUCCESS' value='0'/>
    </enum-decl>
    <enum-decl name='of_NK_TYPE_BF16' id='39e918b4'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_TYPE_BF16' value='3'/>
    </enum-decl>
    <enum-decl name='of_NK_TYPE_E2M1' id='52f82862'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_TYPE_E2M1' value='14'/>
    </enum-decl>
    <enum-decl name='of_NK_TYPE_E2M3' id='50f8253c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_TYPE_E2M3' value='12'/>
    </enum-decl>
    <enum-decl name='of_NK_TYPE_E3M2' id='44d9e548'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_TYPE_E3M2' value='13'/>
    </enum-decl>
    <enum-decl name='of_NK_TYPE_E4M3' id='ee6091aa'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_TYPE_E4M3' value='10'/>
    </enum-decl>
    <enum-decl name='of_NK_TYPE_E5M2' id='d22eb0ce'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_TYPE_E5M2' value='11'/>
    </enum-decl>
    <enum-decl name='of_NK_TYPE_F16' id='f82ee6a4'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_TYPE_F16' value='4'/>
    </enum-decl>
    <enum-decl name='of_NK_TYPE_F32' id='ec2a5692'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_TYPE_F32' value='2'/>
    </enum-decl>
    <enum-decl name='of_NK_TYPE_F64' id='7c22ea7d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_TYPE_F64' value='1'/>
    </enum-decl>
    <enum-decl name='of_NK_TYPE_I32' id='0f4f922f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_TYPE_I32' value='7'/>
    </enum-decl>
    <enum-decl name='of_NK_TYPE_I4' id='34a5f98e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_TYPE_I4' value='15'/>
    </enum-decl>
    <enum-decl name='of_NK_TYPE_I64' id='1742d2d4'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_TYPE_I64' value='9'/>
    </enum-decl>
    <enum-decl name='of_NK_TYPE_I8' id='30a5f342'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_TYPE_I8' value='5'/>
    </enum-decl>
    <enum-decl name='of_NK_TYPE_NONE' id='49eb5725'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_TYPE_NONE' value='0'/>
    </enum-decl>
    <enum-decl name='of_NK_TYPE_U1' id='21743ed9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_TYPE_U1' value='17'/>
    </enum-decl>
    <enum-decl name='of_NK_TYPE_U32' id='04f9ac13'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_TYPE_U32' value='8'/>
    </enum-decl>
    <enum-decl name='of_NK_TYPE_U4' id='24744392'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_TYPE_U4' value='16'/>
    </enum-decl>
    <enum-decl name='of_NK_TYPE_U8' id='287449de'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_TYPE_U8' value='6'/>
    </enum-decl>
    <enum-decl name='of_NK_VERSION_MAJOR' id='38f47284'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='value_of_NK_VERSION_MAJOR' value='1'/>
    </enum-decl>
    <type-decl name='float' size-in-bits='32' id='a6c45d85'/>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <array-type-def dimensions='1' type-id='9da381c4' size-in-bits='768' id='0a6646e6'>
      <subrange length='12' type-id='f0981eeb' id='84827bdc'/>
    </array-type-def>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <array-type-def dimensions='1' type-id='6fdb332f' size-in-bits='16896' id='4960956f'>
      <subrange length='12' type-id='f0981eeb' id='84827bdc'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='cce15fd9' size-in-bits='2048' id='230d185d'>
      <subrange length='16' type-id='f0981eeb' id='848d0938'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='7c3ca831' size-in-bits='1024' id='6b6ab5c4'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='fc84bffe' size-in-bits='256' id='48df252d'>
      <subrange length='4' type-id='f0981eeb' id='16fe7105'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='fc84bffe' size-in-bits='512' id='48e9b289'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
    </array-type-def>
    <type-decl name='signed char' size-in-bits='8' id='28577a57'/>
    <array-type-def dimensions='1' type-id='b59d7dce' size-in-bits='768' id='2a0a11ce'>
      <subrange length='12' type-id='f0981eeb' id='84827bdc'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='b59d7dce' size-in-bits='128' id='355ea90d'>
      <subrange length='2' type-id='f0981eeb' id='52efc4ef'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='b59d7dce' size-in-bits='256' id='314f9837'>
      <subrange length='4' type-id='f0981eeb' id='16fe7105'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='b59d7dce' size-in-bits='512' id='716c7f0b'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
    </array-type-def>
    <class-decl name='nk_attention_info_t' size-in-bits='512' is-struct='yes' visibility='default' id='205cb897'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='9542190b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='kv_heads' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='key_depth' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='value_depth' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='segments' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='tokens' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='bytes' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_attention_t' size-in-bits='704' is-struct='yes' visibility='default' id='86ec7cfc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='heads' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='query_offsets' type-id='a6798dcc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='segments' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='band' type-id='aba87664' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='keys_before' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='keys_after' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='scale' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='soft_cap' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='sinks' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='slopes' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='mask' type-id='9e477890' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_box_t' size-in-bits='768' is-struct='yes' visibility='default' id='d05a6f17'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='layout' type-id='1b0e739d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='bytes' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='type' type-id='9542190b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='origin' type-id='505bed1a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='extents' type-id='ee21e71c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='fill' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='bindings' type-id='505bed1a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='binding_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='page_ids' type-id='1f526493' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='pages_per_sequence' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_compaction_t' size-in-bits='2368' is-struct='yes' visibility='default' id='357e3459'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='steps' type-id='2a0a11ce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='cells' type-id='2a0a11ce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='firsts' type-id='0a6646e6' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_compression_t' size-in-bits='192' is-struct='yes' visibility='default' id='c77194b8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='bits' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='center' type-id='9e477890' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_convolution_t' size-in-bits='576' is-struct='yes' visibility='default' id='bc5c9100'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='strides' type-id='355ea90d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='dilations' type-id='355ea90d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='padding' type-id='314f9837' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_dimension_t' size-in-bits='1408' is-struct='yes' visibility='default' id='a22bb286'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='extent' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='scales' type-id='6b6ab5c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='offset' type-id='7c3ca831' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='divisor' type-id='7c3ca831' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='wraps' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1376'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_encoded_t' size-in-bits='512' is-struct='yes' visibility='default' id='d53718a4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='rows' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='format' type-id='1b830fb6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='codes' type-id='9e477890' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='scales' type-id='9e477890' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='zeros' type-id='9e477890' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='global_scales' type-id='9e477890' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='codebook' type-id='9e477890' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_executor_t' size-in-bits='192' is-struct='yes' visibility='default' id='51f614fd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='parallel_for' type-id='4ab92804' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='host' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='threads' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_format_t' size-in-bits='384' is-struct='yes' visibility='default' id='91c2429f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='encoding' type-id='a80d4efe' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='code' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='scaling' type-id='9ba5fdd6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='exponent_bits' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='mantissa_bits' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='bias_offset' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='block' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='global_scale' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_gguf_info_t' size-in-bits='320' is-struct='yes' visibility='default' id='f714dddc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='block_elements' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='block_bytes' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='left_block' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_images_t' size-in-bits='640' is-struct='yes' visibility='default' id='3e225252'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='9542190b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='order' type-id='41ccb91d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='extents' type-id='314f9837' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='strides' type-id='48df252d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_kernel_info_t' size-in-bits='576' is-struct='yes' visibility='default' id='4b8dc680'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='left' type-id='9542190b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='right' type-id='9542190b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='result' type-id='9542190b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='flags' type-id='1bfd2bd8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='isa' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='engine' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='tile_rows' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='tile_columns' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='max_depth' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_kv_pool_t' size-in-bits='512' is-struct='yes' visibility='default' id='54b7e5c6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='pages' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='page_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='type' type-id='9542190b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='kv_heads' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='key_depth' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='value_depth' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_kv_rows_t' size-in-bits='448' is-struct='yes' visibility='default' id='86648039'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='9542190b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='blocks' type-id='1fbe333e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='depth' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='segment_stride' type-id='fc84bffe' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='token_stride' type-id='fc84bffe' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='head_stride' type-id='fc84bffe' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='channel_stride' type-id='fc84bffe' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_kv_strided_t' size-in-bits='1536' is-struct='yes' visibility='default' id='30b649e9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='keys' type-id='7ee2c4e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='values' type-id='7ee2c4e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='segments' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='tokens' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='kv_heads' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='key_offsets' type-id='a6798dcc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='rows' type-id='1f526493' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='listed' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='key_lengths' type-id='a6798dcc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='shared' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='shared_bytes' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_kv_table_t' size-in-bits='320' is-struct='yes' visibility='default' id='2da51652'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='sequences' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='lengths' type-id='a6798dcc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='page_ids' type-id='1f526493' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='pages_per_sequence' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_layout_t' size-in-bits='21184' is-struct='yes' visibility='default' id='ec8574ca'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='axes' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='dimension_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='dimensions' type-id='4960956f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='17088'>
        <var-decl name='arrangement' type-id='9d16907f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='17120'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='17152'>
        <var-decl name='start' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='17216'>
        <var-decl name='strides' type-id='0a6646e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='17984'>
        <var-decl name='partitioning' type-id='4ccd0349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='20928'>
        <var-decl name='page_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='20992'>
        <var-decl name='pages' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='21056'>
        <var-decl name='sequence_dimension' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='21120'>
        <var-decl name='position_dimension' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_list_t' size-in-bits='576' is-struct='yes' visibility='default' id='e7cbdc30'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='vectors' type-id='be041a2a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='ids' type-id='505bed1a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='id_base' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_lists_t' size-in-bits='448' is-struct='yes' visibility='default' id='be70499b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='metric' type-id='622c5b97' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='lists' type-id='e2cb1c13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='filter' type-id='9f7200cf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='filter_ids' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='filter_stride' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_match_t' size-in-bits='192' is-struct='yes' visibility='default' id='f60ef2a7'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='query' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='id' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='value' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_matmul_t' size-in-bits='640' is-struct='yes' visibility='default' id='94e9a654'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='precision' type-id='765421af' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='activation' type-id='8ad3f703' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='bias' type-id='9e477890' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='x_format' type-id='1b830fb6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='w_format' type-id='1b830fb6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='adapters' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='lora_a' type-id='9e477890' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='lora_b' type-id='9e477890' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='lora_scales' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='lora_ids' type-id='1f526493' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_matrix_t' size-in-bits='448' is-struct='yes' visibility='default' id='6c6afa05'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='9542190b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='storage' type-id='0dd28392' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='rows' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='columns' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='row_stride' type-id='fc84bffe' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='column_stride' type-id='fc84bffe' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='first_row' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_misfit_t' size-in-bits='192' is-struct='yes' visibility='default' id='d05a8ed6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='dimension' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='reason' type-id='f696719f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_norm_t' size-in-bits='448' is-struct='yes' visibility='default' id='e07e939a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='1beb638a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='epsilon' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='heads' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='weight' type-id='9e477890' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='bias' type-id='9e477890' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='residual' type-id='9e477890' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='sum' type-id='bbf5e0cc' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_options_t' size-in-bits='704' is-struct='yes' visibility='default' id='8b572dec'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='flags' type-id='1bfd2bd8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='executor' type-id='d12f749c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='part' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='parts' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='progress' type-id='6e3ebdd8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='progress_context' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='error' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='error_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='workspace' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='workspace_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_output_t' size-in-bits='384' is-struct='yes' visibility='default' id='9e92840d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='9542190b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='rows' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='columns' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='row_stride' type-id='fc84bffe' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='column_stride' type-id='fc84bffe' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_output_tensor_t' size-in-bits='1152' is-struct='yes' visibility='default' id='f93412e9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='9542190b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='rank' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='shape' type-id='716c7f0b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='strides' type-id='48e9b289' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_packed_info_t' size-in-bits='448' is-struct='yes' visibility='default' id='2896f40f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='format_version' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='layout' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='kind' type-id='61a70d0f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='type' type-id='9542190b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='rows' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='depth' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='capacity' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='bytes' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_partitioning_t' size-in-bits='2944' is-struct='yes' visibility='default' id='c8c2a052'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='dimensions' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='piece_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='pieces' type-id='230d185d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2176'>
        <var-decl name='order' type-id='2a0a11ce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_piece_t' size-in-bits='128' is-struct='yes' visibility='default' id='412cc9f8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='dimension' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_radius_t' size-in-bits='320' is-struct='yes' visibility='default' id='ae8fca62'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='radius' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='9542190b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='sink' type-id='7b732d4a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='sink_context' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_requantization_t' size-in-bits='384' is-struct='yes' visibility='default' id='f77d6fa0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='x_zero' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='w_zero' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='y_zero' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='bias' type-id='1f526493' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='multipliers' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='multiplier_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_rope_t' size-in-bits='256' is-struct='yes' visibility='default' id='69ba11b0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='heads' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='pairing' type-id='defa1847' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='first' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_router_t' size-in-bits='320' is-struct='yes' visibility='default' id='e649d0c5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='bias' type-id='9e477890' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='groups' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='chosen_groups' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='scale' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_scorer_t' size-in-bits='1024' is-struct='yes' visibility='default' id='3fc5728c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='opaque' type-id='b316cf0d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_search_t' size-in-bits='320' is-struct='yes' visibility='default' id='6734d130'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='metric' type-id='622c5b97' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='id_base' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='filter' type-id='9f7200cf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='filter_stride' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_tensor_t' size-in-bits='1152' is-struct='yes' visibility='default' id='24624a49'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='9542190b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='rank' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='shape' type-id='716c7f0b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='strides' type-id='48e9b289' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='nk_term_t' size-in-bits='128' is-struct='yes' visibility='default' id='3a3b34a2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='binding' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='__int8_t' type-id='28577a57' id='2171a512'/>
    <typedef-decl name='__uint16_t' type-id='f0981eec' id='253c2d2a'/>
    <typedef-decl name='__uint32_t' type-id='f0981eed' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='__uint8_t' type-id='002ac4a6' id='c51d6389'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='int8_t' type-id='2171a512' id='ee31ee44'/>
    <typedef-decl name='nk_activation_t' type-id='3ff5601b' id='8ad3f703'/>
    <typedef-decl name='nk_arrangement_t' type-id='3ff5601b' id='9d16907f'/>
    <typedef-decl name='nk_attention_info_t' type-id='205cb897' id='fbe0fda4'/>
    <typedef-decl name='nk_attention_t' type-id='86ec7cfc' id='4c052535'/>
    <typedef-decl name='nk_band_t' type-id='3ff5601b' id='aba87664'/>
    <typedef-decl name='nk_bf16_t' type-id='149c6638' id='c1e2f2d4'/>
    <typedef-decl name='nk_box_t' type-id='d05a6f17' id='1c0359da'/>
    <typedef-decl name='nk_compaction_t' type-id='357e3459' id='2ed7365e'/>
    <typedef-decl name='nk_compression_t' type-id='c77194b8' id='4f8fcd49'/>
    <typedef-decl name='nk_convolution_t' type-id='bc5c9100' id='a19a64e9'/>
    <typedef-decl name='nk_dimension_t' type-id='a22bb286' id='6fdb332f'/>
    <typedef-decl name='nk_e2m1_t' type-id='b96825af' id='ad219a9e'/>
    <typedef-decl name='nk_e2m3_t' type-id='b96825af' id='bf7198cc'/>
    <typedef-decl name='nk_e3m2_t' type-id='b96825af' id='2c4b4720'/>
    <typedef-decl name='nk_e4m3_t' type-id='b96825af' id='88fca086'/>
    <typedef-decl name='nk_e5m2_t' type-id='b96825af' id='03369522'/>
    <typedef-decl name='nk_encoded_t' type-id='d53718a4' id='4e595a29'/>
    <typedef-decl name='nk_encoding_t' type-id='3ff5601b' id='a80d4efe'/>
    <typedef-decl name='nk_executor_t' type-id='51f614fd' id='1bb0ea0e'/>
    <typedef-decl name='nk_f16_t' type-id='149c6638' id='26af682e'/>
    <typedef-decl name='nk_f32_t' type-id='a6c45d85' id='1d36b848'/>
    <typedef-decl name='nk_f64_t' type-id='a0eb0f08' id='72e85b4b'/>
    <typedef-decl name='nk_flags_t' type-id='9c313c2d' id='1bfd2bd8'/>
    <typedef-decl name='nk_format_t' type-id='91c2429f' id='cf0f8188'/>
    <typedef-decl name='nk_gguf_info_t' type-id='f714dddc' id='62923145'/>
    <typedef-decl name='nk_gguf_t' type-id='3ff5601b' id='1fbe333e'/>
    <typedef-decl name='nk_i32_t' type-id='3ff5601b' id='6a57339d'/>
    <typedef-decl name='nk_i4_t' type-id='b96825af' id='65715d9e'/>
    <typedef-decl name='nk_i8_t' type-id='ee31ee44' id='196ef30a'/>
    <typedef-decl name='nk_image_order_t' type-id='3ff5601b' id='41ccb91d'/>
    <typedef-decl name='nk_images_t' type-id='3e225252' id='0dc1f5a9'/>
    <typedef-decl name='nk_kernel_info_t' type-id='4b8dc680' id='1477177d'/>
    <typedef-decl name='nk_kv_ledger_t' type-id='5b9f73d5' id='47f0db6c'/>
    <typedef-decl name='nk_kv_plan_t' type-id='9c313c2d' id='be9e3376'/>
    <typedef-decl name='nk_kv_pool_t' type-id='54b7e5c6' id='ffc2bab7'/>
    <typedef-decl name='nk_kv_rows_t' type-id='86648039' id='7ee2c4e8'/>
    <typedef-decl name='nk_kv_sequence_t' type-id='9c313c2d' id='7d191304'/>
    <typedef-decl name='nk_kv_strided_t' type-id='30b649e9' id='29e509e6'/>
    <typedef-decl name='nk_kv_table_t' type-id='2da51652' id='f508eca1'/>
    <typedef-decl name='nk_layout_t' type-id='ec8574ca' id='6483d475'/>
    <typedef-decl name='nk_linalg_call_t' type-id='3ff5601b' id='63ff0177'/>
    <typedef-decl name='nk_list_t' type-id='e7cbdc30' id='f579155b'/>
    <typedef-decl name='nk_lists_t' type-id='be70499b' id='d484b682'/>
    <typedef-decl name='nk_match_sink_t' type-id='e5593c44' id='7b732d4a'/>
    <typedef-decl name='nk_match_t' type-id='f60ef2a7' id='043cea82'/>
    <typedef-decl name='nk_matmul_t' type-id='94e9a654' id='649fb74f'/>
    <typedef-decl name='nk_matrix_t' type-id='6c6afa05' id='be041a2a'/>
    <typedef-decl name='nk_metric_t' type-id='3ff5601b' id='622c5b97'/>
    <typedef-decl name='nk_misfit_t' type-id='d05a8ed6' id='7f1369d9'/>
    <typedef-decl name='nk_norm_kind_t' type-id='3ff5601b' id='1beb638a'/>
    <typedef-decl name='nk_norm_t' type-id='e07e939a' id='2efea28d'/>
    <typedef-decl name='nk_options_t' type-id='8b572dec' id='6072685d'/>
    <typedef-decl name='nk_output_t' type-id='9e92840d' id='5cb38f7e'/>
    <typedef-decl name='nk_output_tensor_t' type-id='f93412e9' id='be3092a4'/>
    <typedef-decl name='nk_pack_kind_t' type-id='3ff5601b' id='61a70d0f'/>
    <typedef-decl name='nk_packed_info_t' type-id='2896f40f' id='52c34d46'/>
    <typedef-decl name='nk_pairing_t' type-id='3ff5601b' id='defa1847'/>
    <typedef-decl name='nk_parallel_for_t' type-id='5ca57221' id='4ab92804'/>
    <typedef-decl name='nk_partitioning_t' type-id='c8c2a052' id='4ccd0349'/>
    <typedef-decl name='nk_piece_t' type-id='412cc9f8' id='cce15fd9'/>
    <typedef-decl name='nk_pool_t' type-id='27870d42' id='90773d5d'/>
    <typedef-decl name='nk_precision_t' type-id='3ff5601b' id='765421af'/>
    <typedef-decl name='nk_progress_t' type-id='4aacc700' id='6e3ebdd8'/>
    <typedef-decl name='nk_radius_t' type-id='ae8fca62' id='75e848f5'/>
    <typedef-decl name='nk_reason_t' type-id='3ff5601b' id='f696719f'/>
    <typedef-decl name='nk_requantization_t' type-id='f77d6fa0' id='f504f40b'/>
    <typedef-decl name='nk_rope_t' type-id='69ba11b0' id='06bcfe0f'/>
    <typedef-decl name='nk_router_t' type-id='e649d0c5' id='f451ddfe'/>
    <typedef-decl name='nk_scaling_t' type-id='3ff5601b' id='9ba5fdd6'/>
    <typedef-decl name='nk_scorer_t' type-id='3fc5728c' id='67f8dcf3'/>
    <typedef-decl name='nk_search_t' type-id='6734d130' id='136e6eef'/>
    <typedef-decl name='nk_small_float_t' type-id='3ff5601b' id='f1dce0a1'/>
    <typedef-decl name='nk_status_t' type-id='3ff5601b' id='916176f1'/>
    <typedef-decl name='nk_storage_t' type-id='3ff5601b' id='0dd28392'/>
    <typedef-decl name='nk_task_t' type-id='76794904' id='1f11f696'/>
    <typedef-decl name='nk_tensor_t' type-id='24624a49' id='b48d824a'/>
    <typedef-decl name='nk_term_t' type-id='3a3b34a2' id='7c3ca831'/>
    <typedef-decl name='nk_type_t' type-id='3ff5601b' id='9542190b'/>
    <typedef-decl name='nk_u1_t' type-id='b96825af' id='eb248d79'/>
    <typedef-decl name='nk_u32_t' type-id='8f92235e' id='b878c811'/>
    <typedef-decl name='nk_u4_t' type-id='b96825af' id='a10fd072'/>
    <typedef-decl name='nk_u8_t' type-id='b96825af' id='bd0a23b6'/>
    <typedef-decl name='ptrdiff_t' type-id='95e97e5f' id='fc84bffe'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='uint16_t' type-id='253c2d2a' id='149c6638'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <typedef-decl name='uint8_t' type-id='c51d6389' id='b96825af'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='1024' id='b316cf0d'>
      <subrange length='16' type-id='f0981eeb' id='848d0938'/>
    </array-type-def>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eed'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <type-decl name='unsigned short int' size-in-bits='16' id='f0981eec'/>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='403dbc71' size-in-bits='64' id='e5f872ed'/>
    <pointer-type-def type-id='cacf0f16' size-in-bits='64' id='36b5e028'/>
    <qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491'/>
    <pointer-type-def type-id='c80c3491' size-in-bits='64' id='a6370261'/>
    <qualified-type-def type-id='a6c45d85' const='yes' id='73f3791e'/>
    <pointer-type-def type-id='73f3791e' size-in-bits='64' id='bc47ccdc'/>
    <qualified-type-def type-id='3ff5601b' const='yes' id='922df12b'/>
    <pointer-type-def type-id='922df12b' size-in-bits='64' id='1f526493'/>
    <qualified-type-def type-id='9da381c4' const='yes' id='f07b7694'/>
    <pointer-type-def type-id='f07b7694' size-in-bits='64' id='505bed1a'/>
    <qualified-type-def type-id='4c052535' const='yes' id='b4fa2485'/>
    <pointer-type-def type-id='b4fa2485' size-in-bits='64' id='94c7bf7d'/>
    <qualified-type-def type-id='c1e2f2d4' const='yes' id='467b44e4'/>
    <pointer-type-def type-id='467b44e4' size-in-bits='64' id='c20d504a'/>
    <qualified-type-def type-id='1c0359da' const='yes' id='a0fdf4ea'/>
    <pointer-type-def type-id='a0fdf4ea' size-in-bits='64' id='2fc84a40'/>
    <qualified-type-def type-id='4f8fcd49' const='yes' id='e4fdac39'/>
    <pointer-type-def type-id='e4fdac39' size-in-bits='64' id='8e55e1e9'/>
    <qualified-type-def type-id='a19a64e9' const='yes' id='35c34e39'/>
    <pointer-type-def type-id='35c34e39' size-in-bits='64' id='b573e7e9'/>
    <qualified-type-def type-id='6fdb332f' const='yes' id='3e5e53ff'/>
    <pointer-type-def type-id='3e5e53ff' size-in-bits='64' id='037df84f'/>
    <qualified-type-def type-id='ad219a9e' const='yes' id='1926e86e'/>
    <pointer-type-def type-id='1926e86e' size-in-bits='64' id='dc3fa30c'/>
    <qualified-type-def type-id='bf7198cc' const='yes' id='2c164a5c'/>
    <pointer-type-def type-id='2c164a5c' size-in-bits='64' id='dd1737c2'/>
    <qualified-type-def type-id='2c4b4720' const='yes' id='0f1c9f70'/>
    <pointer-type-def type-id='0f1c9f70' size-in-bits='64' id='240edaae'/>
    <qualified-type-def type-id='88fca086' const='yes' id='c9624116'/>
    <pointer-type-def type-id='c9624116' size-in-bits='64' id='41acb174'/>
    <qualified-type-def type-id='03369522' const='yes' id='b74e7372'/>
    <pointer-type-def type-id='b74e7372' size-in-bits='64' id='e87f9388'/>
    <qualified-type-def type-id='1bb0ea0e' const='yes' id='9dc50a5e'/>
    <pointer-type-def type-id='9dc50a5e' size-in-bits='64' id='d12f749c'/>
    <pointer-type-def type-id='986f24f0' size-in-bits='64' id='f522dc42'/>
    <qualified-type-def type-id='26af682e' const='yes' id='b603d3de'/>
    <pointer-type-def type-id='b603d3de' size-in-bits='64' id='7c06a91c'/>
    <qualified-type-def type-id='1d36b848' const='yes' id='3b0e16b8'/>
    <pointer-type-def type-id='3b0e16b8' size-in-bits='64' id='892d87d6'/>
    <qualified-type-def type-id='72e85b4b' const='yes' id='90be26bb'/>
    <pointer-type-def type-id='90be26bb' size-in-bits='64' id='6c56b643'/>
    <qualified-type-def type-id='cf0f8188' const='yes' id='b96edb18'/>
    <pointer-type-def type-id='b96edb18' size-in-bits='64' id='1b830fb6'/>
    <qualified-type-def type-id='65715d9e' const='yes' id='682d4ace'/>
    <pointer-type-def type-id='682d4ace' size-in-bits='64' id='e34ce4ec'/>
    <qualified-type-def type-id='196ef30a' const='yes' id='1cca43fa'/>
    <pointer-type-def type-id='1cca43fa' size-in-bits='64' id='2268c070'/>
    <qualified-type-def type-id='0dc1f5a9' const='yes' id='0ca22659'/>
    <pointer-type-def type-id='0ca22659' size-in-bits='64' id='56428709'/>
    <qualified-type-def type-id='47f0db6c' const='yes' id='0ba6d8bc'/>
    <pointer-type-def type-id='0ba6d8bc' size-in-bits='64' id='eda6f422'/>
    <qualified-type-def type-id='ffc2bab7' const='yes' id='2f130447'/>
    <pointer-type-def type-id='2f130447' size-in-bits='64' id='87eff797'/>
    <qualified-type-def type-id='7d191304' const='yes' id='464c9914'/>
    <pointer-type-def type-id='464c9914' size-in-bits='64' id='e8953c9a'/>
    <qualified-type-def type-id='29e509e6' const='yes' id='58a3c516'/>
    <pointer-type-def type-id='58a3c516' size-in-bits='64' id='c5cf7d74'/>
    <qualified-type-def type-id='f508eca1' const='yes' id='e732d1d1'/>
    <pointer-type-def type-id='e732d1d1' size-in-bits='64' id='f0008e21'/>
    <qualified-type-def type-id='6483d475' const='yes' id='2d21b425'/>
    <pointer-type-def type-id='2d21b425' size-in-bits='64' id='1b0e739d'/>
    <qualified-type-def type-id='f579155b' const='yes' id='4f030bab'/>
    <pointer-type-def type-id='4f030bab' size-in-bits='64' id='e2cb1c13'/>
    <qualified-type-def type-id='d484b682' const='yes' id='78b40d92'/>
    <pointer-type-def type-id='78b40d92' size-in-bits='64' id='bb7198a8'/>
    <qualified-type-def type-id='043cea82' const='yes' id='57b46e12'/>
    <pointer-type-def type-id='57b46e12' size-in-bits='64' id='49098228'/>
    <qualified-type-def type-id='649fb74f' const='yes' id='5490c0df'/>
    <pointer-type-def type-id='5490c0df' size-in-bits='64' id='14dfc1af'/>
    <qualified-type-def type-id='be041a2a' const='yes' id='190c3f1a'/>
    <pointer-type-def type-id='190c3f1a' size-in-bits='64' id='9e477890'/>
    <qualified-type-def type-id='2efea28d' const='yes' id='ce8fe23d'/>
    <pointer-type-def type-id='ce8fe23d' size-in-bits='64' id='4380ea35'/>
    <qualified-type-def type-id='6072685d' const='yes' id='34d18e2d'/>
    <pointer-type-def type-id='34d18e2d' size-in-bits='64' id='2ce29505'/>
    <qualified-type-def type-id='5cb38f7e' const='yes' id='55e54bae'/>
    <pointer-type-def type-id='55e54bae' size-in-bits='64' id='bbf5e0cc'/>
    <qualified-type-def type-id='be3092a4' const='yes' id='28022934'/>
    <pointer-type-def type-id='28022934' size-in-bits='64' id='1966ba3a'/>
    <qualified-type-def type-id='4ccd0349' const='yes' id='a75319d9'/>
    <pointer-type-def type-id='a75319d9' size-in-bits='64' id='5ad1d989'/>
    <qualified-type-def type-id='75e848f5' const='yes' id='f70f5625'/>
    <pointer-type-def type-id='f70f5625' size-in-bits='64' id='fc24799d'/>
    <qualified-type-def type-id='f504f40b' const='yes' id='1de97f5b'/>
    <pointer-type-def type-id='1de97f5b' size-in-bits='64' id='87939ee3'/>
    <qualified-type-def type-id='06bcfe0f' const='yes' id='10611f9f'/>
    <pointer-type-def type-id='10611f9f' size-in-bits='64' id='7de4e9ef'/>
    <qualified-type-def type-id='f451ddfe' const='yes' id='cf2c484e'/>
    <pointer-type-def type-id='cf2c484e' size-in-bits='64' id='86b5f56c'/>
    <qualified-type-def type-id='67f8dcf3' const='yes' id='e8cc1ee3'/>
    <pointer-type-def type-id='e8cc1ee3' size-in-bits='64' id='4254766b'/>
    <qualified-type-def type-id='136e6eef' const='yes' id='a459dbff'/>
    <pointer-type-def type-id='a459dbff' size-in-bits='64' id='8e75104f'/>
    <qualified-type-def type-id='b48d824a' const='yes' id='8713c0ba'/>
    <pointer-type-def type-id='8713c0ba' size-in-bits='64' id='341822b0'/>
    <qualified-type-def type-id='eb248d79' const='yes' id='faf859c9'/>
    <pointer-type-def type-id='faf859c9' size-in-bits='64' id='f7f58059'/>
    <qualified-type-def type-id='a10fd072' const='yes' id='b0e52fc2'/>
    <pointer-type-def type-id='b0e52fc2' size-in-bits='64' id='60ca6a38'/>
    <qualified-type-def type-id='bd0a23b6' const='yes' id='cba0bb86'/>
    <pointer-type-def type-id='cba0bb86' size-in-bits='64' id='3a076fc4'/>
    <qualified-type-def type-id='b59d7dce' const='yes' id='d0fa5dde'/>
    <pointer-type-def type-id='d0fa5dde' size-in-bits='64' id='ee21e71c'/>
    <qualified-type-def type-id='8f92235e' const='yes' id='b9930aae'/>
    <pointer-type-def type-id='b9930aae' size-in-bits='64' id='a6798dcc'/>
    <qualified-type-def type-id='b96825af' const='yes' id='2b61797f'/>
    <pointer-type-def type-id='2b61797f' size-in-bits='64' id='9f7200cf'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <pointer-type-def type-id='a6c45d85' size-in-bits='64' id='361f7a7d'/>
    <pointer-type-def type-id='3ff5601b' size-in-bits='64' id='4aafb922'/>
    <pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
    <pointer-type-def type-id='8ad3f703' size-in-bits='64' id='21297f36'/>
    <pointer-type-def type-id='9d16907f' size-in-bits='64' id='1c8242d8'/>
    <pointer-type-def type-id='fbe0fda4' size-in-bits='64' id='853aa2ef'/>
    <pointer-type-def type-id='4c052535' size-in-bits='64' id='28f1197a'/>
    <pointer-type-def type-id='aba87664' size-in-bits='64' id='e8c7c35f'/>
    <pointer-type-def type-id='c1e2f2d4' size-in-bits='64' id='392267bf'/>
    <pointer-type-def type-id='1c0359da' size-in-bits='64' id='2332d4ff'/>
    <pointer-type-def type-id='2ed7365e' size-in-bits='64' id='1e31a5a1'/>
    <pointer-type-def type-id='4f8fcd49' size-in-bits='64' id='fe1eb17e'/>
    <pointer-type-def type-id='a19a64e9' size-in-bits='64' id='c9045306'/>
    <pointer-type-def type-id='6fdb332f' size-in-bits='64' id='0f7a92fc'/>
    <pointer-type-def type-id='ad219a9e' size-in-bits='64' id='514e1329'/>
    <pointer-type-def type-id='bf7198cc' size-in-bits='64' id='ec3154d7'/>
    <pointer-type-def type-id='2c4b4720' size-in-bits='64' id='1511bfcb'/>
    <pointer-type-def type-id='88fca086' size-in-bits='64' id='2d37b2c1'/>
    <pointer-type-def type-id='03369522' size-in-bits='64' id='8070ae7d'/>
    <pointer-type-def type-id='4e595a29' size-in-bits='64' id='a63130c2'/>
    <pointer-type-def type-id='a80d4efe' size-in-bits='64' id='0206e549'/>
    <pointer-type-def type-id='1bb0ea0e' size-in-bits='64' id='745a5a3d'/>
    <pointer-type-def type-id='26af682e' size-in-bits='64' id='faa29ccf'/>
    <pointer-type-def type-id='1d36b848' size-in-bits='64' id='6334b979'/>
    <pointer-type-def type-id='72e85b4b' size-in-bits='64' id='a1584ca4'/>
    <pointer-type-def type-id='1bfd2bd8' size-in-bits='64' id='cb1e1cc1'/>
    <pointer-type-def type-id='cf0f8188' size-in-bits='64' id='a4028a77'/>
    <pointer-type-def type-id='62923145' size-in-bits='64' id='1b06385a'/>
    <pointer-type-def type-id='1fbe333e' size-in-bits='64' id='4c8d001d'/>
    <pointer-type-def type-id='6a57339d' size-in-bits='64' id='9384c0c2'/>
    <pointer-type-def type-id='65715d9e' size-in-bits='64' id='6ec125bd'/>
    <pointer-type-def type-id='196ef30a' size-in-bits='64' id='dfa4cc49'/>
    <pointer-type-def type-id='41ccb91d' size-in-bits='64' id='af93b36a'/>
    <pointer-type-def type-id='0dc1f5a9' size-in-bits='64' id='33d023f0'/>
    <pointer-type-def type-id='1477177d' size-in-bits='64' id='1e87ba26'/>
    <pointer-type-def type-id='47f0db6c' size-in-bits='64' id='cf3e5d35'/>
    <pointer-type-def type-id='cf3e5d35' size-in-bits='64' id='5e2c97cd'/>
    <pointer-type-def type-id='be9e3376' size-in-bits='64' id='9578195b'/>
    <pointer-type-def type-id='ffc2bab7' size-in-bits='64' id='fea1372c'/>
    <pointer-type-def type-id='7ee2c4e8' size-in-bits='64' id='9bfd40d1'/>
    <pointer-type-def type-id='7d191304' size-in-bits='64' id='fb6db6e5'/>
    <pointer-type-def type-id='29e509e6' size-in-bits='64' id='35d7f1f1'/>
    <pointer-type-def type-id='f508eca1' size-in-bits='64' id='61ebfce0'/>
    <pointer-type-def type-id='6483d475' size-in-bits='64' id='000e7458'/>
    <pointer-type-def type-id='63ff0177' size-in-bits='64' id='e845dadc'/>
    <pointer-type-def type-id='f579155b' size-in-bits='64' id='e5177516'/>
    <pointer-type-def type-id='d484b682' size-in-bits='64' id='4446a9fb'/>
    <pointer-type-def type-id='7b732d4a' size-in-bits='64' id='0384fb95'/>
    <pointer-type-def type-id='043cea82' size-in-bits='64' id='12ee47cf'/>
    <pointer-type-def type-id='649fb74f' size-in-bits='64' id='b831c712'/>
    <pointer-type-def type-id='be041a2a' size-in-bits='64' id='64e6d2f5'/>
    <pointer-type-def type-id='622c5b97' size-in-bits='64' id='ea8cb3d2'/>
    <pointer-type-def type-id='7f1369d9' size-in-bits='64' id='eaf1ce2c'/>
    <pointer-type-def type-id='1beb638a' size-in-bits='64' id='9d007d5f'/>
    <pointer-type-def type-id='2efea28d' size-in-bits='64' id='673b3c48'/>
    <pointer-type-def type-id='6072685d' size-in-bits='64' id='ef5fc18a'/>
    <pointer-type-def type-id='5cb38f7e' size-in-bits='64' id='132cebfd'/>
    <pointer-type-def type-id='be3092a4' size-in-bits='64' id='acda9451'/>
    <pointer-type-def type-id='61a70d0f' size-in-bits='64' id='a40fb568'/>
    <pointer-type-def type-id='52c34d46' size-in-bits='64' id='78b6c387'/>
    <pointer-type-def type-id='defa1847' size-in-bits='64' id='bbcb497c'/>
    <pointer-type-def type-id='4ab92804' size-in-bits='64' id='adc3dda7'/>
    <pointer-type-def type-id='4ccd0349' size-in-bits='64' id='bacd5e70'/>
    <pointer-type-def type-id='cce15fd9' size-in-bits='64' id='2b7aea9e'/>
    <pointer-type-def type-id='90773d5d' size-in-bits='64' id='33424c90'/>
    <pointer-type-def type-id='33424c90' size-in-bits='64' id='6b5ec8ce'/>
    <pointer-type-def type-id='765421af' size-in-bits='64' id='f7a53b8c'/>
    <pointer-type-def type-id='6e3ebdd8' size-in-bits='64' id='87a909a7'/>
    <pointer-type-def type-id='75e848f5' size-in-bits='64' id='beb6c230'/>
    <pointer-type-def type-id='f696719f' size-in-bits='64' id='951f0a1a'/>
    <pointer-type-def type-id='f504f40b' size-in-bits='64' id='3e9f5a46'/>
    <pointer-type-def type-id='06bcfe0f' size-in-bits='64' id='ec35a146'/>
    <pointer-type-def type-id='f451ddfe' size-in-bits='64' id='9cab0255'/>
    <pointer-type-def type-id='9ba5fdd6' size-in-bits='64' id='55617d67'/>
    <pointer-type-def type-id='67f8dcf3' size-in-bits='64' id='130fbb0a'/>
    <pointer-type-def type-id='136e6eef' size-in-bits='64' id='21bd2fe6'/>
    <pointer-type-def type-id='f1dce0a1' size-in-bits='64' id='d257403e'/>
    <pointer-type-def type-id='916176f1' size-in-bits='64' id='e7b5dc7c'/>
    <pointer-type-def type-id='0dd28392' size-in-bits='64' id='d56a0c13'/>
    <pointer-type-def type-id='1f11f696' size-in-bits='64' id='d19490f9'/>
    <pointer-type-def type-id='b48d824a' size-in-bits='64' id='74f70f41'/>
    <pointer-type-def type-id='7c3ca831' size-in-bits='64' id='a0be0a10'/>
    <pointer-type-def type-id='9542190b' size-in-bits='64' id='74657ce6'/>
    <pointer-type-def type-id='eb248d79' size-in-bits='64' id='706b4638'/>
    <pointer-type-def type-id='b878c811' size-in-bits='64' id='3b28f09e'/>
    <pointer-type-def type-id='a10fd072' size-in-bits='64' id='07965c59'/>
    <pointer-type-def type-id='bd0a23b6' size-in-bits='64' id='6fff060d'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='9b634486' size-in-bits='64' id='7f416e10'/>
    <pointer-type-def type-id='b95ba40a' size-in-bits='64' id='e5593c44'/>
    <pointer-type-def type-id='662663be' size-in-bits='64' id='4aacc700'/>
    <pointer-type-def type-id='76c39bcb' size-in-bits='64' id='6a020347'/>
    <pointer-type-def type-id='7e6bdd3a' size-in-bits='64' id='c08b601c'/>
    <pointer-type-def type-id='7e6812b2' size-in-bits='64' id='136eaa1c'/>
    <pointer-type-def type-id='8000ebb0' size-in-bits='64' id='e726f612'/>
    <pointer-type-def type-id='3c3c04fc' size-in-bits='64' id='9910844e'/>
    <pointer-type-def type-id='613f838c' size-in-bits='64' id='68a28fb6'/>
    <pointer-type-def type-id='8a8ed829' size-in-bits='64' id='edf795c5'/>
    <pointer-type-def type-id='5de7fdb1' size-in-bits='64' id='be5af865'/>
    <pointer-type-def type-id='750a91ef' size-in-bits='64' id='0d684aa3'/>
    <pointer-type-def type-id='22501eba' size-in-bits='64' id='fe7ac584'/>
    <pointer-type-def type-id='b0cf15c6' size-in-bits='64' id='8a07cc90'/>
    <pointer-type-def type-id='a0ef7342' size-in-bits='64' id='518cff6c'/>
    <pointer-type-def type-id='e04dbbc4' size-in-bits='64' id='7dec84ce'/>
    <pointer-type-def type-id='323f8368' size-in-bits='64' id='c8e23542'/>
    <pointer-type-def type-id='c61bdf00' size-in-bits='64' id='fec18fb2'/>
    <pointer-type-def type-id='f187de90' size-in-bits='64' id='f1db64f2'/>
    <pointer-type-def type-id='892f54dc' size-in-bits='64' id='6b04182e'/>
    <pointer-type-def type-id='882b22ec' size-in-bits='64' id='69c12e16'/>
    <pointer-type-def type-id='02b84952' size-in-bits='64' id='0288b304'/>
    <pointer-type-def type-id='295be81e' size-in-bits='64' id='b5023e10'/>
    <pointer-type-def type-id='feec0a8a' size-in-bits='64' id='d3b04fec'/>
    <pointer-type-def type-id='0631c7e6' size-in-bits='64' id='3136d1c0'/>
    <pointer-type-def type-id='04ce63ba' size-in-bits='64' id='c505bbb4'/>
    <pointer-type-def type-id='81af966e' size-in-bits='64' id='66329ae8'/>
    <pointer-type-def type-id='75dbf4d8' size-in-bits='64' id='d1cadae2'/>
    <pointer-type-def type-id='6d935ee4' size-in-bits='64' id='5b3c21fe'/>
    <pointer-type-def type-id='f525bc84' size-in-bits='64' id='214af2e6'/>
    <pointer-type-def type-id='ac13ab7d' size-in-bits='64' id='8d4de829'/>
    <pointer-type-def type-id='1367dcfa' size-in-bits='64' id='afea6e7c'/>
    <pointer-type-def type-id='6e474505' size-in-bits='64' id='d90086c1'/>
    <pointer-type-def type-id='1aafc930' size-in-bits='64' id='1d45f2c2'/>
    <pointer-type-def type-id='1996d357' size-in-bits='64' id='b2674c73'/>
    <pointer-type-def type-id='991f64ae' size-in-bits='64' id='947580b0'/>
    <pointer-type-def type-id='addf0f72' size-in-bits='64' id='ae4409c4'/>
    <pointer-type-def type-id='1d328adf' size-in-bits='64' id='af07cf03'/>
    <pointer-type-def type-id='3068f53e' size-in-bits='64' id='a887a950'/>
    <pointer-type-def type-id='1991762a' size-in-bits='64' id='5ae180ac'/>
    <pointer-type-def type-id='9e8b2da7' size-in-bits='64' id='c01cd59b'/>
    <pointer-type-def type-id='e71beb86' size-in-bits='64' id='3f753188'/>
    <pointer-type-def type-id='9b6d14fb' size-in-bits='64' id='1ce0c9af'/>
    <pointer-type-def type-id='f950655a' size-in-bits='64' id='0831c87c'/>
    <pointer-type-def type-id='dd45ce0e' size-in-bits='64' id='21fac000'/>
    <pointer-type-def type-id='2765b6f3' size-in-bits='64' id='0416b2f7'/>
    <pointer-type-def type-id='bfa4b1ff' size-in-bits='64' id='a1b7edd3'/>
    <pointer-type-def type-id='97a7f4c3' size-in-bits='64' id='6f871eff'/>
    <pointer-type-def type-id='fe57e5b7' size-in-bits='64' id='0303d8eb'/>
    <pointer-type-def type-id='9ff0b994' size-in-bits='64' id='9f963846'/>
    <pointer-type-def type-id='1b3d87e0' size-in-bits='64' id='ef45b5da'/>
    <pointer-type-def type-id='7cafe385' size-in-bits='64' id='94e7b681'/>
    <pointer-type-def type-id='30ec247d' size-in-bits='64' id='68db0371'/>
    <pointer-type-def type-id='189fc0c5' size-in-bits='64' id='d88b7ca9'/>
    <pointer-type-def type-id='e98c7612' size-in-bits='64' id='8bfecb7c'/>
    <pointer-type-def type-id='81f30881' size-in-bits='64' id='41145d7d'/>
    <pointer-type-def type-id='c3a9529d' size-in-bits='64' id='d233a789'/>
    <pointer-type-def type-id='4dc5a7c0' size-in-bits='64' id='ee10107a'/>
    <pointer-type-def type-id='4b3614ba' size-in-bits='64' id='7185e934'/>
    <pointer-type-def type-id='db51e227' size-in-bits='64' id='a5b7ad23'/>
    <pointer-type-def type-id='7253b20c' size-in-bits='64' id='39f5defe'/>
    <pointer-type-def type-id='d3810d4f' size-in-bits='64' id='24dd8613'/>
    <pointer-type-def type-id='c1a1e744' size-in-bits='64' id='a5a631e6'/>
    <pointer-type-def type-id='b023bf41' size-in-bits='64' id='c0610475'/>
    <pointer-type-def type-id='da981f34' size-in-bits='64' id='6b0de6d6'/>
    <pointer-type-def type-id='57428d95' size-in-bits='64' id='73b3d091'/>
    <pointer-type-def type-id='d89099b6' size-in-bits='64' id='90e88dc0'/>
    <pointer-type-def type-id='7961bdc0' size-in-bits='64' id='3eacdca2'/>
    <pointer-type-def type-id='ec9f42d4' size-in-bits='64' id='ade3f8fe'/>
    <pointer-type-def type-id='239c3106' size-in-bits='64' id='1926aac0'/>
    <pointer-type-def type-id='51de1fd0' size-in-bits='64' id='bf5ec8c2'/>
    <pointer-type-def type-id='86391311' size-in-bits='64' id='84302b5d'/>
    <pointer-type-def type-id='98cb7f71' size-in-bits='64' id='36c60715'/>
    <pointer-type-def type-id='22979127' size-in-bits='64' id='99c38983'/>
    <pointer-type-def type-id='9d3c05e6' size-in-bits='64' id='03f21cf0'/>
    <pointer-type-def type-id='1614b854' size-in-bits='64' id='d04d51c6'/>
    <pointer-type-def type-id='3b6d6031' size-in-bits='64' id='32de1a9d'/>
    <pointer-type-def type-id='78378f1c' size-in-bits='64' id='eac89f46'/>
    <pointer-type-def type-id='2f284bf7' size-in-bits='64' id='1104211b'/>
    <pointer-type-def type-id='eb8ef3cb' size-in-bits='64' id='d88594ff'/>
    <pointer-type-def type-id='7fc009fa' size-in-bits='64' id='672ceff4'/>
    <pointer-type-def type-id='cac2b46b' size-in-bits='64' id='29e43e77'/>
    <pointer-type-def type-id='84c3dd16' size-in-bits='64' id='e5020e70'/>
    <pointer-type-def type-id='39ab41b2' size-in-bits='64' id='7d8b4114'/>
    <pointer-type-def type-id='cc559412' size-in-bits='64' id='b1e71c34'/>
    <pointer-type-def type-id='547b57bb' size-in-bits='64' id='75d3a167'/>
    <pointer-type-def type-id='705b74fd' size-in-bits='64' id='f7a09219'/>
    <pointer-type-def type-id='c8a60c6c' size-in-bits='64' id='3e514126'/>
    <pointer-type-def type-id='f8730d75' size-in-bits='64' id='314622b9'/>
    <pointer-type-def type-id='ee1f13da' size-in-bits='64' id='0e365aa4'/>
    <pointer-type-def type-id='e95a1bc0' size-in-bits='64' id='ff8fe6fa'/>
    <pointer-type-def type-id='1a50fd4a' size-in-bits='64' id='dc80c374'/>
    <pointer-type-def type-id='0a4bab6f' size-in-bits='64' id='9e19d79b'/>
    <pointer-type-def type-id='b3c9930c' size-in-bits='64' id='8bea72ae'/>
    <pointer-type-def type-id='8ac2d9ca' size-in-bits='64' id='d6b7923c'/>
    <pointer-type-def type-id='ee8e6b37' size-in-bits='64' id='d015b223'/>
    <pointer-type-def type-id='7a53214f' size-in-bits='64' id='9f01622b'/>
    <pointer-type-def type-id='6d61a6a1' size-in-bits='64' id='2a1a8ecd'/>
    <pointer-type-def type-id='7683c3fc' size-in-bits='64' id='131c7abe'/>
    <pointer-type-def type-id='219b18e7' size-in-bits='64' id='88363453'/>
    <pointer-type-def type-id='437c0b7a' size-in-bits='64' id='13844a24'/>
    <pointer-type-def type-id='51009d87' size-in-bits='64' id='5efaf1db'/>
    <pointer-type-def type-id='1db2a312' size-in-bits='64' id='d8181f64'/>
    <pointer-type-def type-id='860711a9' size-in-bits='64' id='6dc67b1d'/>
    <pointer-type-def type-id='2d63a970' size-in-bits='64' id='fc8993da'/>
    <pointer-type-def type-id='67aee3be' size-in-bits='64' id='89a4cf08'/>
    <pointer-type-def type-id='bf2e645b' size-in-bits='64' id='72c89d7f'/>
    <pointer-type-def type-id='d6d337c0' size-in-bits='64' id='0ba8207a'/>
    <pointer-type-def type-id='3ab0131f' size-in-bits='64' id='6a3decab'/>
    <pointer-type-def type-id='4e81d8e1' size-in-bits='64' id='4513a90d'/>
    <pointer-type-def type-id='09d842fc' size-in-bits='64' id='741c49fe'/>
    <pointer-type-def type-id='b79db64f' size-in-bits='64' id='6ba9e0db'/>
    <pointer-type-def type-id='eceea2de' size-in-bits='64' id='6c1eefc8'/>
    <pointer-type-def type-id='f9505bf7' size-in-bits='64' id='2bf7544b'/>
    <pointer-type-def type-id='65505431' size-in-bits='64' id='51b557fd'/>
    <pointer-type-def type-id='e28732a4' size-in-bits='64' id='cdc258f6'/>
    <pointer-type-def type-id='85a8101e' size-in-bits='64' id='5378a940'/>
    <pointer-type-def type-id='e712fc8f' size-in-bits='64' id='c8cb4873'/>
    <pointer-type-def type-id='b2b56832' size-in-bits='64' id='03890734'/>
    <pointer-type-def type-id='35506ef6' size-in-bits='64' id='a9f98968'/>
    <pointer-type-def type-id='6d7dd307' size-in-bits='64' id='47c1c09b'/>
    <pointer-type-def type-id='947ab03a' size-in-bits='64' id='4e9c26ac'/>
    <pointer-type-def type-id='3288537b' size-in-bits='64' id='13c8a46f'/>
    <pointer-type-def type-id='1b7b8b46' size-in-bits='64' id='1c5f41f8'/>
    <pointer-type-def type-id='04bf6fc2' size-in-bits='64' id='5e5e7d04'/>
    <pointer-type-def type-id='d85a0443' size-in-bits='64' id='4234e7a7'/>
    <pointer-type-def type-id='7a32a6bf' size-in-bits='64' id='57c9040b'/>
    <pointer-type-def type-id='dabc4b8b' size-in-bits='64' id='dd4f3e17'/>
    <pointer-type-def type-id='f91b16a9' size-in-bits='64' id='f8fa1075'/>
    <pointer-type-def type-id='5807b481' size-in-bits='64' id='d41d86cd'/>
    <pointer-type-def type-id='25cf687b' size-in-bits='64' id='f8e25767'/>
    <pointer-type-def type-id='bffe506c' size-in-bits='64' id='0d5b0506'/>
    <pointer-type-def type-id='4442759d' size-in-bits='64' id='08f5bba1'/>
    <pointer-type-def type-id='a4a21ab8' size-in-bits='64' id='729b0afa'/>
    <pointer-type-def type-id='07cd1fcb' size-in-bits='64' id='5bbb46a7'/>
    <pointer-type-def type-id='8130b773' size-in-bits='64' id='6e557e1f'/>
    <pointer-type-def type-id='8a670dfd' size-in-bits='64' id='81f70a81'/>
    <pointer-type-def type-id='7ac8c0e8' size-in-bits='64' id='191b72f2'/>
    <pointer-type-def type-id='3c2e51f7' size-in-bits='64' id='1b6eae43'/>
    <pointer-type-def type-id='c3228528' size-in-bits='64' id='10c20f72'/>
    <pointer-type-def type-id='6f62ce86' size-in-bits='64' id='3c65cc98'/>
    <pointer-type-def type-id='fb097a9e' size-in-bits='64' id='27261220'/>
    <pointer-type-def type-id='3971da6e' size-in-bits='64' id='bc1f14e8'/>
    <pointer-type-def type-id='75577eeb' size-in-bits='64' id='a0c2814f'/>
    <pointer-type-def type-id='9b74d878' size-in-bits='64' id='4307eed2'/>
    <pointer-type-def type-id='03da135a' size-in-bits='64' id='92f481cc'/>
    <pointer-type-def type-id='bfa1fabf' size-in-bits='64' id='cf8be0eb'/>
    <pointer-type-def type-id='20a5f500' size-in-bits='64' id='8046b88a'/>
    <pointer-type-def type-id='f56c66e0' size-in-bits='64' id='3473e39a'/>
    <pointer-type-def type-id='c31aad81' size-in-bits='64' id='5b6a33e5'/>
    <pointer-type-def type-id='139dc63c' size-in-bits='64' id='2cc95466'/>
    <pointer-type-def type-id='88ec9612' size-in-bits='64' id='a9b92774'/>
    <pointer-type-def type-id='eb4af388' size-in-bits='64' id='d02bdad2'/>
    <pointer-type-def type-id='35aec30b' size-in-bits='64' id='aecbac6f'/>
    <pointer-type-def type-id='4dbac135' size-in-bits='64' id='7e622539'/>
    <pointer-type-def type-id='b53fa1b9' size-in-bits='64' id='60163425'/>
    <pointer-type-def type-id='0d1be269' size-in-bits='64' id='3af7f375'/>
    <pointer-type-def type-id='5befa4ce' size-in-bits='64' id='d71b5038'/>
    <pointer-type-def type-id='f3396d51' size-in-bits='64' id='1ac4518d'/>
    <pointer-type-def type-id='eda63788' size-in-bits='64' id='09bb1bca'/>
    <pointer-type-def type-id='d7a37eb8' size-in-bits='64' id='f3ced322'/>
    <pointer-type-def type-id='18e7dd9f' size-in-bits='64' id='ee08f7db'/>
    <pointer-type-def type-id='1b08ae12' size-in-bits='64' id='d6a674b4'/>
    <pointer-type-def type-id='de0c63e9' size-in-bits='64' id='3f6b6a15'/>
    <pointer-type-def type-id='e8f73841' size-in-bits='64' id='9b2094fd'/>
    <pointer-type-def type-id='84ed7b33' size-in-bits='64' id='b4b1efe7'/>
    <pointer-type-def type-id='1124366f' size-in-bits='64' id='7b57989b'/>
    <pointer-type-def type-id='ffa6ba61' size-in-bits='64' id='d63a9cbd'/>
    <pointer-type-def type-id='303bb2ac' size-in-bits='64' id='5a8f836e'/>
    <pointer-type-def type-id='002fafcf' size-in-bits='64' id='3bf78f1b'/>
    <pointer-type-def type-id='e87b44f5' size-in-bits='64' id='7bc23ef1'/>
    <pointer-type-def type-id='dec9bd3f' size-in-bits='64' id='a1db61eb'/>
    <pointer-type-def type-id='7855fea2' size-in-bits='64' id='7312fa1c'/>
    <pointer-type-def type-id='f6a01015' size-in-bits='64' id='d9554ff1'/>
    <pointer-type-def type-id='e0f4c573' size-in-bits='64' id='46509bbf'/>
    <pointer-type-def type-id='75d5541d' size-in-bits='64' id='362cdf99'/>
    <pointer-type-def type-id='34c6f38b' size-in-bits='64' id='3f289f8f'/>
    <pointer-type-def type-id='14b2a5b3' size-in-bits='64' id='b1bc42c7'/>
    <pointer-type-def type-id='eb167739' size-in-bits='64' id='9f19848d'/>
    <pointer-type-def type-id='512b445f' size-in-bits='64' id='019122d3'/>
    <pointer-type-def type-id='e32fb782' size-in-bits='64' id='ae5f3c4c'/>
    <pointer-type-def type-id='7f6500a5' size-in-bits='64' id='dce6fdb1'/>
    <pointer-type-def type-id='1e58a155' size-in-bits='64' id='dba87421'/>
    <pointer-type-def type-id='6b04ee2d' size-in-bits='64' id='9f5b26d9'/>
    <pointer-type-def type-id='ccb3df94' size-in-bits='64' id='d0f20db6'/>
    <pointer-type-def type-id='11aa6b7e' size-in-bits='64' id='4fe11548'/>
    <pointer-type-def type-id='90e6f32f' size-in-bits='64' id='287c75cb'/>
    <pointer-type-def type-id='960cc32a' size-in-bits='64' id='525fba24'/>
    <pointer-type-def type-id='0ae648a9' size-in-bits='64' id='d96eb11d'/>
    <pointer-type-def type-id='9850694e' size-in-bits='64' id='b035a958'/>
    <pointer-type-def type-id='537f185f' size-in-bits='64' id='49862203'/>
    <pointer-type-def type-id='e29dad93' size-in-bits='64' id='8bfefd67'/>
    <pointer-type-def type-id='786653d8' size-in-bits='64' id='d4a4cfe2'/>
    <pointer-type-def type-id='eab15d99' size-in-bits='64' id='6f8754c5'/>
    <pointer-type-def type-id='e5700665' size-in-bits='64' id='bc025641'/>
    <pointer-type-def type-id='2396ec91' size-in-bits='64' id='108ec225'/>
    <pointer-type-def type-id='0800f3f1' size-in-bits='64' id='862404dd'/>
    <pointer-type-def type-id='80b387f3' size-in-bits='64' id='817f6c77'/>
    <pointer-type-def type-id='c5da8898' size-in-bits='64' id='b2e69d7a'/>
    <pointer-type-def type-id='e8aea369' size-in-bits='64' id='9e6aaf1d'/>
    <pointer-type-def type-id='9750b835' size-in-bits='64' id='b55de369'/>
    <pointer-type-def type-id='bf27cb8f' size-in-bits='64' id='fbac40f3'/>
    <pointer-type-def type-id='ae2eaa42' size-in-bits='64' id='0838a534'/>
    <pointer-type-def type-id='796bdf4c' size-in-bits='64' id='24ef4ece'/>
    <pointer-type-def type-id='ce8664fb' size-in-bits='64' id='0ced1757'/>
    <pointer-type-def type-id='8f92235e' size-in-bits='64' id='90421557'/>
    <pointer-type-def type-id='ee076206' size-in-bits='64' id='953b12f8'/>
    <pointer-type-def type-id='229dea42' size-in-bits='64' id='57952b6c'/>
    <pointer-type-def type-id='8a1c4f61' size-in-bits='64' id='8d869a0d'/>
    <pointer-type-def type-id='609191f2' size-in-bits='64' id='76794904'/>
    <pointer-type-def type-id='550a35bd' size-in-bits='64' id='5ca57221'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <class-decl name='nk_kv_ledger_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='5b9f73d5'/>
    <class-decl name='nk_pool_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='27870d42'/>
    <type-decl name='void' id='48b5725f'/>
    <var-decl name='the_nk_activate' type-id='bc1f14e8' mangled-name='the_nk_activate' visibility='default' elf-symbol-id='the_nk_activate'/>
    <var-decl name='the_nk_activation_name' type-id='36b5e028' mangled-name='the_nk_activation_name' visibility='default' elf-symbol-id='the_nk_activation_name'/>
    <var-decl name='the_nk_activation_t' type-id='21297f36' mangled-name='the_nk_activation_t' visibility='default' elf-symbol-id='the_nk_activation_t'/>
    <var-decl name='the_nk_angulars_packed_bf16' type-id='68a28fb6' mangled-name='the_nk_angulars_packed_bf16' visibility='default' elf-symbol-id='the_nk_angulars_packed_bf16'/>
    <var-decl name='the_nk_angulars_packed_e2m1' type-id='518cff6c' mangled-name='the_nk_angulars_packed_e2m1' visibility='default' elf-symbol-id='the_nk_angulars_packed_e2m1'/>
    <var-decl name='the_nk_angulars_packed_e2m3' type-id='fec18fb2' mangled-name='the_nk_angulars_packed_e2m3' visibility='default' elf-symbol-id='the_nk_angulars_packed_e2m3'/>
    <var-decl name='the_nk_angulars_packed_e3m2' type-id='69c12e16' mangled-name='the_nk_angulars_packed_e3m2' visibility='default' elf-symbol-id='the_nk_angulars_packed_e3m2'/>
    <var-decl name='the_nk_angulars_packed_e4m3' type-id='d3b04fec' mangled-name='the_nk_angulars_packed_e4m3' visibility='default' elf-symbol-id='the_nk_angulars_packed_e4m3'/>
    <var-decl name='the_nk_angulars_packed_e5m2' type-id='66329ae8' mangled-name='the_nk_angulars_packed_e5m2' visibility='default' elf-symbol-id='the_nk_angulars_packed_e5m2'/>
    <var-decl name='the_nk_angulars_packed_f16' type-id='214af2e6' mangled-name='the_nk_angulars_packed_f16' visibility='default' elf-symbol-id='the_nk_angulars_packed_f16'/>
    <var-decl name='the_nk_angulars_packed_f32' type-id='d90086c1' mangled-name='the_nk_angulars_packed_f32' visibility='default' elf-symbol-id='the_nk_angulars_packed_f32'/>
    <var-decl name='the_nk_angulars_packed_f64' type-id='947580b0' mangled-name='the_nk_angulars_packed_f64' visibility='default' elf-symbol-id='the_nk_angulars_packed_f64'/>
    <var-decl name='the_nk_angulars_packed_i4' type-id='5ae180ac' mangled-name='the_nk_angulars_packed_i4' visibility='default' elf-symbol-id='the_nk_angulars_packed_i4'/>
    <var-decl name='the_nk_angulars_packed_i8' type-id='21fac000' mangled-name='the_nk_angulars_packed_i8' visibility='default' elf-symbol-id='the_nk_angulars_packed_i8'/>
    <var-decl name='the_nk_angulars_packed_u4' type-id='a9f98968' mangled-name='the_nk_angulars_packed_u4' visibility='default' elf-symbol-id='the_nk_angulars_packed_u4'/>
    <var-decl name='the_nk_angulars_packed_u8' type-id='5e5e7d04' mangled-name='the_nk_angulars_packed_u8' visibility='default' elf-symbol-id='the_nk_angulars_packed_u8'/>
    <var-decl name='the_nk_angulars_symmetric_bf16' type-id='e726f612' mangled-name='the_nk_angulars_symmetric_bf16' visibility='default' elf-symbol-id='the_nk_angulars_symmetric_bf16'/>
    <var-decl name='the_nk_angulars_symmetric_e2m1' type-id='fe7ac584' mangled-name='the_nk_angulars_symmetric_e2m1' visibility='default' elf-symbol-id='the_nk_angulars_symmetric_e2m1'/>
    <var-decl name='the_nk_angulars_symmetric_e2m3' type-id='7dec84ce' mangled-name='the_nk_angulars_symmetric_e2m3' visibility='default' elf-symbol-id='the_nk_angulars_symmetric_e2m3'/>
    <var-decl name='the_nk_angulars_symmetric_e3m2' type-id='f1db64f2' mangled-name='the_nk_angulars_symmetric_e3m2' visibility='default' elf-symbol-id='the_nk_angulars_symmetric_e3m2'/>
    <var-decl name='the_nk_angulars_symmetric_e4m3' type-id='0288b304' mangled-name='the_nk_angulars_symmetric_e4m3' visibility='default' elf-symbol-id='the_nk_angulars_symmetric_e4m3'/>
    <var-decl name='the_nk_angulars_symmetric_e5m2' type-id='3136d1c0' mangled-name='the_nk_angulars_symmetric_e5m2' visibility='default' elf-symbol-id='the_nk_angulars_symmetric_e5m2'/>
    <var-decl name='the_nk_angulars_symmetric_f16' type-id='d1cadae2' mangled-name='the_nk_angulars_symmetric_f16' visibility='default' elf-symbol-id='the_nk_angulars_symmetric_f16'/>
    <var-decl name='the_nk_angulars_symmetric_f32' type-id='8d4de829' mangled-name='the_nk_angulars_symmetric_f32' visibility='default' elf-symbol-id='the_nk_angulars_symmetric_f32'/>
    <var-decl name='the_nk_angulars_symmetric_f64' type-id='1d45f2c2' mangled-name='the_nk_angulars_symmetric_f64' visibility='default' elf-symbol-id='the_nk_angulars_symmetric_f64'/>
    <var-decl name='the_nk_angulars_symmetric_i4' type-id='ae4409c4' mangled-name='the_nk_angulars_symmetric_i4' visibility='default' elf-symbol-id='the_nk_angulars_symmetric_i4'/>
    <var-decl name='the_nk_angulars_symmetric_i8' type-id='3f753188' mangled-name='the_nk_angulars_symmetric_i8' visibility='default' elf-symbol-id='the_nk_angulars_symmetric_i8'/>
    <var-decl name='the_nk_angulars_symmetric_u4' type-id='5378a940' mangled-name='the_nk_angulars_symmetric_u4' visibility='default' elf-symbol-id='the_nk_angulars_symmetric_u4'/>
    <var-decl name='the_nk_angulars_symmetric_u8' type-id='4e9c26ac' mangled-name='the_nk_angulars_symmetric_u8' visibility='default' elf-symbol-id='the_nk_angulars_symmetric_u8'/>
    <var-decl name='the_nk_argsort' type-id='741c49fe' mangled-name='the_nk_argsort' visibility='default' elf-symbol-id='the_nk_argsort'/>
    <var-decl name='the_nk_arrangement_t' type-id='1c8242d8' mangled-name='the_nk_arrangement_t' visibility='default' elf-symbol-id='the_nk_arrangement_t'/>
    <var-decl name='the_nk_attention' type-id='ff8fe6fa' mangled-name='the_nk_attention' visibility='default' elf-symbol-id='the_nk_attention'/>
    <var-decl name='the_nk_attention_info_t' type-id='853aa2ef' mangled-name='the_nk_attention_info_t' visibility='default' elf-symbol-id='the_nk_attention_info_t'/>
    <var-decl name='the_nk_attention_merge' type-id='32de1a9d' mangled-name='the_nk_attention_merge' visibility='default' elf-symbol-id='the_nk_attention_merge'/>
    <var-decl name='the_nk_attention_pack' type-id='eac89f46' mangled-name='the_nk_attention_pack' visibility='default' elf-symbol-id='the_nk_attention_pack'/>
    <var-decl name='the_nk_attention_pack_bf16' type-id='3f6b6a15' mangled-name='the_nk_attention_pack_bf16' visibility='default' elf-symbol-id='the_nk_attention_pack_bf16'/>
    <var-decl name='the_nk_attention_pack_e4m3' type-id='9b2094fd' mangled-name='the_nk_attention_pack_e4m3' visibility='default' elf-symbol-id='the_nk_attention_pack_e4m3'/>
    <var-decl name='the_nk_attention_pack_f16' type-id='b4b1efe7' mangled-name='the_nk_attention_pack_f16' visibility='default' elf-symbol-id='the_nk_attention_pack_f16'/>
    <var-decl name='the_nk_attention_pack_f32' type-id='7b57989b' mangled-name='the_nk_attention_pack_f32' visibility='default' elf-symbol-id='the_nk_attention_pack_f32'/>
    <var-decl name='the_nk_attention_pack_i8' type-id='d63a9cbd' mangled-name='the_nk_attention_pack_i8' visibility='default' elf-symbol-id='the_nk_attention_pack_i8'/>
    <var-decl name='the_nk_attention_pack_size' type-id='a9b92774' mangled-name='the_nk_attention_pack_size' visibility='default' elf-symbol-id='the_nk_attention_pack_size'/>
    <var-decl name='the_nk_attention_pack_size_bf16' type-id='9f5b26d9' mangled-name='the_nk_attention_pack_size_bf16' visibility='default' elf-symbol-id='the_nk_attention_pack_size_bf16'/>
    <var-decl name='the_nk_attention_pack_size_e4m3' type-id='9f5b26d9' mangled-name='the_nk_attention_pack_size_e4m3' visibility='default' elf-symbol-id='the_nk_attention_pack_size_e4m3'/>
    <var-decl name='the_nk_attention_pack_size_f16' type-id='9f5b26d9' mangled-name='the_nk_attention_pack_size_f16' visibility='default' elf-symbol-id='the_nk_attention_pack_size_f16'/>
    <var-decl name='the_nk_attention_pack_size_f32' type-id='9f5b26d9' mangled-name='the_nk_attention_pack_size_f32' visibility='default' elf-symbol-id='the_nk_attention_pack_size_f32'/>
    <var-decl name='the_nk_attention_pack_size_i8' type-id='9f5b26d9' mangled-name='the_nk_attention_pack_size_i8' visibility='default' elf-symbol-id='the_nk_attention_pack_size_i8'/>
    <var-decl name='the_nk_attention_packed_bf16' type-id='362cdf99' mangled-name='the_nk_attention_packed_bf16' visibility='default' elf-symbol-id='the_nk_attention_packed_bf16'/>
    <var-decl name='the_nk_attention_packed_e4m3' type-id='3f289f8f' mangled-name='the_nk_attention_packed_e4m3' visibility='default' elf-symbol-id='the_nk_attention_packed_e4m3'/>
    <var-decl name='the_nk_attention_packed_f16' type-id='b1bc42c7' mangled-name='the_nk_attention_packed_f16' visibility='default' elf-symbol-id='the_nk_attention_packed_f16'/>
    <var-decl name='the_nk_attention_packed_f32' type-id='9f19848d' mangled-name='the_nk_attention_packed_f32' visibility='default' elf-symbol-id='the_nk_attention_packed_f32'/>
    <var-decl name='the_nk_attention_packed_i8' type-id='019122d3' mangled-name='the_nk_attention_packed_i8' visibility='default' elf-symbol-id='the_nk_attention_packed_i8'/>
    <var-decl name='the_nk_attention_packed_info' type-id='49862203' mangled-name='the_nk_attention_packed_info' visibility='default' elf-symbol-id='the_nk_attention_packed_info'/>
    <var-decl name='the_nk_attention_packed_lengths' type-id='fbac40f3' mangled-name='the_nk_attention_packed_lengths' visibility='default' elf-symbol-id='the_nk_attention_packed_lengths'/>
    <var-decl name='the_nk_attention_packed_shape' type-id='862404dd' mangled-name='the_nk_attention_packed_shape' visibility='default' elf-symbol-id='the_nk_attention_packed_shape'/>
    <var-decl name='the_nk_attention_paged' type-id='6b0de6d6' mangled-name='the_nk_attention_paged' visibility='default' elf-symbol-id='the_nk_attention_paged'/>
    <var-decl name='the_nk_attention_rope_bf16' type-id='dd4f3e17' mangled-name='the_nk_attention_rope_bf16' visibility='default' elf-symbol-id='the_nk_attention_rope_bf16'/>
    <var-decl name='the_nk_attention_rope_e4m3' type-id='f8fa1075' mangled-name='the_nk_attention_rope_e4m3' visibility='default' elf-symbol-id='the_nk_attention_rope_e4m3'/>
    <var-decl name='the_nk_attention_rope_f16' type-id='d41d86cd' mangled-name='the_nk_attention_rope_f16' visibility='default' elf-symbol-id='the_nk_attention_rope_f16'/>
    <var-decl name='the_nk_attention_rope_f32' type-id='f8e25767' mangled-name='the_nk_attention_rope_f32' visibility='default' elf-symbol-id='the_nk_attention_rope_f32'/>
    <var-decl name='the_nk_attention_shared_size' type-id='8bfecb7c' mangled-name='the_nk_attention_shared_size' visibility='default' elf-symbol-id='the_nk_attention_shared_size'/>
    <var-decl name='the_nk_attention_strided' type-id='73b3d091' mangled-name='the_nk_attention_strided' visibility='default' elf-symbol-id='the_nk_attention_strided'/>
    <var-decl name='the_nk_attention_t' type-id='28f1197a' mangled-name='the_nk_attention_t' visibility='default' elf-symbol-id='the_nk_attention_t'/>
    <var-decl name='the_nk_band_t' type-id='e8c7c35f' mangled-name='the_nk_band_t' visibility='default' elf-symbol-id='the_nk_band_t'/>
    <var-decl name='the_nk_bf16_t' type-id='392267bf' mangled-name='the_nk_bf16_t' visibility='default' elf-symbol-id='the_nk_bf16_t'/>
    <var-decl name='the_nk_blas_axpy' type-id='d96eb11d' mangled-name='the_nk_blas_axpy' visibility='default' elf-symbol-id='the_nk_blas_axpy'/>
    <var-decl name='the_nk_blas_axpy_f32' type-id='d71b5038' mangled-name='the_nk_blas_axpy_f32' visibility='default' elf-symbol-id='the_nk_blas_axpy_f32'/>
    <var-decl name='the_nk_blas_axpy_f64' type-id='60163425' mangled-name='the_nk_blas_axpy_f64' visibility='default' elf-symbol-id='the_nk_blas_axpy_f64'/>
    <var-decl name='the_nk_blas_axpy_i64' type-id='ee08f7db' mangled-name='the_nk_blas_axpy_i64' visibility='default' elf-symbol-id='the_nk_blas_axpy_i64'/>
    <var-decl name='the_nk_blas_dot' type-id='6a3decab' mangled-name='the_nk_blas_dot' visibility='default' elf-symbol-id='the_nk_blas_dot'/>
    <var-decl name='the_nk_blas_dot_f32' type-id='aecbac6f' mangled-name='the_nk_blas_dot_f32' visibility='default' elf-symbol-id='the_nk_blas_dot_f32'/>
    <var-decl name='the_nk_blas_dot_f64' type-id='d02bdad2' mangled-name='the_nk_blas_dot_f64' visibility='default' elf-symbol-id='the_nk_blas_dot_f64'/>
    <var-decl name='the_nk_blas_dot_i64' type-id='7e622539' mangled-name='the_nk_blas_dot_i64' visibility='default' elf-symbol-id='the_nk_blas_dot_i64'/>
    <var-decl name='the_nk_blas_gemm' type-id='b035a958' mangled-name='the_nk_blas_gemm' visibility='default' elf-symbol-id='the_nk_blas_gemm'/>
    <var-decl name='the_nk_blas_gemm_f32' type-id='dce6fdb1' mangled-name='the_nk_blas_gemm_f32' visibility='default' elf-symbol-id='the_nk_blas_gemm_f32'/>
    <var-decl name='the_nk_blas_gemm_f64' type-id='ae5f3c4c' mangled-name='the_nk_blas_gemm_f64' visibility='default' elf-symbol-id='the_nk_blas_gemm_f64'/>
    <var-decl name='the_nk_blas_gemm_i64' type-id='dba87421' mangled-name='the_nk_blas_gemm_i64' visibility='default' elf-symbol-id='the_nk_blas_gemm_i64'/>
    <var-decl name='the_nk_blas_gemv' type-id='b035a958' mangled-name='the_nk_blas_gemv' visibility='default' elf-symbol-id='the_nk_blas_gemv'/>
    <var-decl name='the_nk_blas_gemv_f32' type-id='3bf78f1b' mangled-name='the_nk_blas_gemv_f32' visibility='default' elf-symbol-id='the_nk_blas_gemv_f32'/>
    <var-decl name='the_nk_blas_gemv_f64' type-id='5a8f836e' mangled-name='the_nk_blas_gemv_f64' visibility='default' elf-symbol-id='the_nk_blas_gemv_f64'/>
    <var-decl name='the_nk_blas_gemv_i64' type-id='a1db61eb' mangled-name='the_nk_blas_gemv_i64' visibility='default' elf-symbol-id='the_nk_blas_gemv_i64'/>
    <var-decl name='the_nk_blas_matmul' type-id='89a4cf08' mangled-name='the_nk_blas_matmul' visibility='default' elf-symbol-id='the_nk_blas_matmul'/>
    <var-decl name='the_nk_blas_matmul_f32' type-id='d9554ff1' mangled-name='the_nk_blas_matmul_f32' visibility='default' elf-symbol-id='the_nk_blas_matmul_f32'/>
    <var-decl name='the_nk_blas_matmul_f64' type-id='7312fa1c' mangled-name='the_nk_blas_matmul_f64' visibility='default' elf-symbol-id='the_nk_blas_matmul_f64'/>
    <var-decl name='the_nk_blas_matmul_i64' type-id='46509bbf' mangled-name='the_nk_blas_matmul_i64' visibility='default' elf-symbol-id='the_nk_blas_matmul_i64'/>
    <var-decl name='the_nk_blas_scale' type-id='525fba24' mangled-name='the_nk_blas_scale' visibility='default' elf-symbol-id='the_nk_blas_scale'/>
    <var-decl name='the_nk_blas_scale_f32' type-id='1ac4518d' mangled-name='the_nk_blas_scale_f32' visibility='default' elf-symbol-id='the_nk_blas_scale_f32'/>
    <var-decl name='the_nk_blas_scale_f64' type-id='3af7f375' mangled-name='the_nk_blas_scale_f64' visibility='default' elf-symbol-id='the_nk_blas_scale_f64'/>
    <var-decl name='the_nk_blas_scale_i64' type-id='d6a674b4' mangled-name='the_nk_blas_scale_i64' visibility='default' elf-symbol-id='the_nk_blas_scale_i64'/>
    <var-decl name='the_nk_box_t' type-id='2332d4ff' mangled-name='the_nk_box_t' visibility='default' elf-symbol-id='the_nk_box_t'/>
    <var-decl name='the_nk_clamped_swiglu' type-id='d04d51c6' mangled-name='the_nk_clamped_swiglu' visibility='default' elf-symbol-id='the_nk_clamped_swiglu'/>
    <var-decl name='the_nk_compaction_t' type-id='1e31a5a1' mangled-name='the_nk_compaction_t' visibility='default' elf-symbol-id='the_nk_compaction_t'/>
    <var-decl name='the_nk_compressed_pack' type-id='a5a631e6' mangled-name='the_nk_compressed_pack' visibility='default' elf-symbol-id='the_nk_compressed_pack'/>
    <var-decl name='the_nk_compressed_pack_size' type-id='0d684aa3' mangled-name='the_nk_compressed_pack_size' visibility='default' elf-symbol-id='the_nk_compressed_pack_size'/>
    <var-decl name='the_nk_compression_t' type-id='fe1eb17e' mangled-name='the_nk_compression_t' visibility='default' elf-symbol-id='the_nk_compression_t'/>
    <var-decl name='the_nk_convert' type-id='d88594ff' mangled-name='the_nk_convert' visibility='default' elf-symbol-id='the_nk_convert'/>
    <var-decl name='the_nk_convolution_t' type-id='c9045306' mangled-name='the_nk_convolution_t' visibility='default' elf-symbol-id='the_nk_convolution_t'/>
    <var-decl name='the_nk_cpu_name' type-id='e5f872ed' mangled-name='the_nk_cpu_name' visibility='default' elf-symbol-id='the_nk_cpu_name'/>
    <var-decl name='the_nk_default_threads' type-id='0838a534' mangled-name='the_nk_default_threads' visibility='default' elf-symbol-id='the_nk_default_threads'/>
    <var-decl name='the_nk_describe' type-id='24ef4ece' mangled-name='the_nk_describe' visibility='default' elf-symbol-id='the_nk_describe'/>
    <var-decl name='the_nk_dimension_t' type-id='0f7a92fc' mangled-name='the_nk_dimension_t' visibility='default' elf-symbol-id='the_nk_dimension_t'/>
    <var-decl name='the_nk_distances' type-id='cf8be0eb' mangled-name='the_nk_distances' visibility='default' elf-symbol-id='the_nk_distances'/>
    <var-decl name='the_nk_distances_symmetric' type-id='bc1f14e8' mangled-name='the_nk_distances_symmetric' visibility='default' elf-symbol-id='the_nk_distances_symmetric'/>
    <var-decl name='the_nk_dots' type-id='1926aac0' mangled-name='the_nk_dots' visibility='default' elf-symbol-id='the_nk_dots'/>
    <var-decl name='the_nk_dots_pack_bf16' type-id='9910844e' mangled-name='the_nk_dots_pack_bf16' visibility='default' elf-symbol-id='the_nk_dots_pack_bf16'/>
    <var-decl name='the_nk_dots_pack_e2m1' type-id='8a07cc90' mangled-name='the_nk_dots_pack_e2m1' visibility='default' elf-symbol-id='the_nk_dots_pack_e2m1'/>
    <var-decl name='the_nk_dots_pack_e2m3' type-id='c8e23542' mangled-name='the_nk_dots_pack_e2m3' visibility='default' elf-symbol-id='the_nk_dots_pack_e2m3'/>
    <var-decl name='the_nk_dots_pack_e3m2' type-id='6b04182e' mangled-name='the_nk_dots_pack_e3m2' visibility='default' elf-symbol-id='the_nk_dots_pack_e3m2'/>
    <var-decl name='the_nk_dots_pack_e4m3' type-id='b5023e10' mangled-name='the_nk_dots_pack_e4m3' visibility='default' elf-symbol-id='the_nk_dots_pack_e4m3'/>
    <var-decl name='the_nk_dots_pack_e5m2' type-id='c505bbb4' mangled-name='the_nk_dots_pack_e5m2' visibility='default' elf-symbol-id='the_nk_dots_pack_e5m2'/>
    <var-decl name='the_nk_dots_pack_f16' type-id='5b3c21fe' mangled-name='the_nk_dots_pack_f16' visibility='default' elf-symbol-id='the_nk_dots_pack_f16'/>
    <var-decl name='the_nk_dots_pack_f32' type-id='afea6e7c' mangled-name='the_nk_dots_pack_f32' visibility='default' elf-symbol-id='the_nk_dots_pack_f32'/>
    <var-decl name='the_nk_dots_pack_f64' type-id='b2674c73' mangled-name='the_nk_dots_pack_f64' visibility='default' elf-symbol-id='the_nk_dots_pack_f64'/>
    <var-decl name='the_nk_dots_pack_i4' type-id='a887a950' mangled-name='the_nk_dots_pack_i4' visibility='default' elf-symbol-id='the_nk_dots_pack_i4'/>
    <var-decl name='the_nk_dots_pack_i8' type-id='0831c87c' mangled-name='the_nk_dots_pack_i8' visibility='default' elf-symbol-id='the_nk_dots_pack_i8'/>
    <var-decl name='the_nk_dots_pack_size_bf16' type-id='7bc23ef1' mangled-name='the_nk_dots_pack_size_bf16' visibility='default' elf-symbol-id='the_nk_dots_pack_size_bf16'/>
    <var-decl name='the_nk_dots_pack_size_e2m1' type-id='7bc23ef1' mangled-name='the_nk_dots_pack_size_e2m1' visibility='default' elf-symbol-id='the_nk_dots_pack_size_e2m1'/>
    <var-decl name='the_nk_dots_pack_size_e2m3' type-id='7bc23ef1' mangled-name='the_nk_dots_pack_size_e2m3' visibility='default' elf-symbol-id='the_nk_dots_pack_size_e2m3'/>
    <var-decl name='the_nk_dots_pack_size_e3m2' type-id='7bc23ef1' mangled-name='the_nk_dots_pack_size_e3m2' visibility='default' elf-symbol-id='the_nk_dots_pack_size_e3m2'/>
    <var-decl name='the_nk_dots_pack_size_e4m3' type-id='7bc23ef1' mangled-name='the_nk_dots_pack_size_e4m3' visibility='default' elf-symbol-id='the_nk_dots_pack_size_e4m3'/>
    <var-decl name='the_nk_dots_pack_size_e5m2' type-id='7bc23ef1' mangled-name='the_nk_dots_pack_size_e5m2' visibility='default' elf-symbol-id='the_nk_dots_pack_size_e5m2'/>
    <var-decl name='the_nk_dots_pack_size_f16' type-id='7bc23ef1' mangled-name='the_nk_dots_pack_size_f16' visibility='default' elf-symbol-id='the_nk_dots_pack_size_f16'/>
    <var-decl name='the_nk_dots_pack_size_f32' type-id='7bc23ef1' mangled-name='the_nk_dots_pack_size_f32' visibility='default' elf-symbol-id='the_nk_dots_pack_size_f32'/>
    <var-decl name='the_nk_dots_pack_size_f64' type-id='7bc23ef1' mangled-name='the_nk_dots_pack_size_f64' visibility='default' elf-symbol-id='the_nk_dots_pack_size_f64'/>
    <var-decl name='the_nk_dots_pack_size_i4' type-id='7bc23ef1' mangled-name='the_nk_dots_pack_size_i4' visibility='default' elf-symbol-id='the_nk_dots_pack_size_i4'/>
    <var-decl name='the_nk_dots_pack_size_i8' type-id='7bc23ef1' mangled-name='the_nk_dots_pack_size_i8' visibility='default' elf-symbol-id='the_nk_dots_pack_size_i8'/>
    <var-decl name='the_nk_dots_pack_size_u1' type-id='7bc23ef1' mangled-name='the_nk_dots_pack_size_u1' visibility='default' elf-symbol-id='the_nk_dots_pack_size_u1'/>
    <var-decl name='the_nk_dots_pack_size_u4' type-id='7bc23ef1' mangled-name='the_nk_dots_pack_size_u4' visibility='default' elf-symbol-id='the_nk_dots_pack_size_u4'/>
    <var-decl name='the_nk_dots_pack_size_u8' type-id='7bc23ef1' mangled-name='the_nk_dots_pack_size_u8' visibility='default' elf-symbol-id='the_nk_dots_pack_size_u8'/>
    <var-decl name='the_nk_dots_pack_u1' type-id='2bf7544b' mangled-name='the_nk_dots_pack_u1' visibility='default' elf-symbol-id='the_nk_dots_pack_u1'/>
    <var-decl name='the_nk_dots_pack_u4' type-id='03890734' mangled-name='the_nk_dots_pack_u4' visibility='default' elf-symbol-id='the_nk_dots_pack_u4'/>
    <var-decl name='the_nk_dots_pack_u8' type-id='1c5f41f8' mangled-name='the_nk_dots_pack_u8' visibility='default' elf-symbol-id='the_nk_dots_pack_u8'/>
    <var-decl name='the_nk_dots_packed_bf16' type-id='68a28fb6' mangled-name='the_nk_dots_packed_bf16' visibility='default' elf-symbol-id='the_nk_dots_packed_bf16'/>
    <var-decl name='the_nk_dots_packed_e2m1' type-id='518cff6c' mangled-name='the_nk_dots_packed_e2m1' visibility='default' elf-symbol-id='the_nk_dots_packed_e2m1'/>
    <var-decl name='the_nk_dots_packed_e2m3' type-id='fec18fb2' mangled-name='the_nk_dots_packed_e2m3' visibility='default' elf-symbol-id='the_nk_dots_packed_e2m3'/>
    <var-decl name='the_nk_dots_packed_e3m2' type-id='69c12e16' mangled-name='the_nk_dots_packed_e3m2' visibility='default' elf-symbol-id='the_nk_dots_packed_e3m2'/>
    <var-decl name='the_nk_dots_packed_e4m3' type-id='d3b04fec' mangled-name='the_nk_dots_packed_e4m3' visibility='default' elf-symbol-id='the_nk_dots_packed_e4m3'/>
    <var-decl name='the_nk_dots_packed_e5m2' type-id='66329ae8' mangled-name='the_nk_dots_packed_e5m2' visibility='default' elf-symbol-id='the_nk_dots_packed_e5m2'/>
    <var-decl name='the_nk_dots_packed_f16' type-id='214af2e6' mangled-name='the_nk_dots_packed_f16' visibility='default' elf-symbol-id='the_nk_dots_packed_f16'/>
    <var-decl name='the_nk_dots_packed_f32' type-id='d90086c1' mangled-name='the_nk_dots_packed_f32' visibility='default' elf-symbol-id='the_nk_dots_packed_f32'/>
    <var-decl name='the_nk_dots_packed_f64' type-id='947580b0' mangled-name='the_nk_dots_packed_f64' visibility='default' elf-symbol-id='the_nk_dots_packed_f64'/>
    <var-decl name='the_nk_dots_packed_i4' type-id='c01cd59b' mangled-name='the_nk_dots_packed_i4' visibility='default' elf-symbol-id='the_nk_dots_packed_i4'/>
    <var-decl name='the_nk_dots_packed_i8' type-id='0416b2f7' mangled-name='the_nk_dots_packed_i8' visibility='default' elf-symbol-id='the_nk_dots_packed_i8'/>
    <var-decl name='the_nk_dots_packed_shape' type-id='108ec225' mangled-name='the_nk_dots_packed_shape' visibility='default' elf-symbol-id='the_nk_dots_packed_shape'/>
    <var-decl name='the_nk_dots_packed_u1' type-id='cdc258f6' mangled-name='the_nk_dots_packed_u1' visibility='default' elf-symbol-id='the_nk_dots_packed_u1'/>
    <var-decl name='the_nk_dots_packed_u4' type-id='47c1c09b' mangled-name='the_nk_dots_packed_u4' visibility='default' elf-symbol-id='the_nk_dots_packed_u4'/>
    <var-decl name='the_nk_dots_packed_u8' type-id='4234e7a7' mangled-name='the_nk_dots_packed_u8' visibility='default' elf-symbol-id='the_nk_dots_packed_u8'/>
    <var-decl name='the_nk_dots_symmetric' type-id='d88594ff' mangled-name='the_nk_dots_symmetric' visibility='default' elf-symbol-id='the_nk_dots_symmetric'/>
    <var-decl name='the_nk_dots_symmetric_bf16' type-id='e726f612' mangled-name='the_nk_dots_symmetric_bf16' visibility='default' elf-symbol-id='the_nk_dots_symmetric_bf16'/>
    <var-decl name='the_nk_dots_symmetric_e2m1' type-id='fe7ac584' mangled-name='the_nk_dots_symmetric_e2m1' visibility='default' elf-symbol-id='the_nk_dots_symmetric_e2m1'/>
    <var-decl name='the_nk_dots_symmetric_e2m3' type-id='7dec84ce' mangled-name='the_nk_dots_symmetric_e2m3' visibility='default' elf-symbol-id='the_nk_dots_symmetric_e2m3'/>
    <var-decl name='the_nk_dots_symmetric_e3m2' type-id='f1db64f2' mangled-name='the_nk_dots_symmetric_e3m2' visibility='default' elf-symbol-id='the_nk_dots_symmetric_e3m2'/>
    <var-decl name='the_nk_dots_symmetric_e4m3' type-id='0288b304' mangled-name='the_nk_dots_symmetric_e4m3' visibility='default' elf-symbol-id='the_nk_dots_symmetric_e4m3'/>
    <var-decl name='the_nk_dots_symmetric_e5m2' type-id='3136d1c0' mangled-name='the_nk_dots_symmetric_e5m2' visibility='default' elf-symbol-id='the_nk_dots_symmetric_e5m2'/>
    <var-decl name='the_nk_dots_symmetric_f16' type-id='d1cadae2' mangled-name='the_nk_dots_symmetric_f16' visibility='default' elf-symbol-id='the_nk_dots_symmetric_f16'/>
    <var-decl name='the_nk_dots_symmetric_f32' type-id='8d4de829' mangled-name='the_nk_dots_symmetric_f32' visibility='default' elf-symbol-id='the_nk_dots_symmetric_f32'/>
    <var-decl name='the_nk_dots_symmetric_f64' type-id='1d45f2c2' mangled-name='the_nk_dots_symmetric_f64' visibility='default' elf-symbol-id='the_nk_dots_symmetric_f64'/>
    <var-decl name='the_nk_dots_symmetric_i4' type-id='af07cf03' mangled-name='the_nk_dots_symmetric_i4' visibility='default' elf-symbol-id='the_nk_dots_symmetric_i4'/>
    <var-decl name='the_nk_dots_symmetric_i8' type-id='1ce0c9af' mangled-name='the_nk_dots_symmetric_i8' visibility='default' elf-symbol-id='the_nk_dots_symmetric_i8'/>
    <var-decl name='the_nk_dots_symmetric_u1' type-id='6c1eefc8' mangled-name='the_nk_dots_symmetric_u1' visibility='default' elf-symbol-id='the_nk_dots_symmetric_u1'/>
    <var-decl name='the_nk_dots_symmetric_u4' type-id='c8cb4873' mangled-name='the_nk_dots_symmetric_u4' visibility='default' elf-symbol-id='the_nk_dots_symmetric_u4'/>
    <var-decl name='the_nk_dots_symmetric_u8' type-id='13c8a46f' mangled-name='the_nk_dots_symmetric_u8' visibility='default' elf-symbol-id='the_nk_dots_symmetric_u8'/>
    <var-decl name='the_nk_e2m1_t' type-id='514e1329' mangled-name='the_nk_e2m1_t' visibility='default' elf-symbol-id='the_nk_e2m1_t'/>
    <var-decl name='the_nk_e2m3_t' type-id='ec3154d7' mangled-name='the_nk_e2m3_t' visibility='default' elf-symbol-id='the_nk_e2m3_t'/>
    <var-decl name='the_nk_e3m2_t' type-id='1511bfcb' mangled-name='the_nk_e3m2_t' visibility='default' elf-symbol-id='the_nk_e3m2_t'/>
    <var-decl name='the_nk_e4m3_t' type-id='2d37b2c1' mangled-name='the_nk_e4m3_t' visibility='default' elf-symbol-id='the_nk_e4m3_t'/>
    <var-decl name='the_nk_e5m2_t' type-id='8070ae7d' mangled-name='the_nk_e5m2_t' visibility='default' elf-symbol-id='the_nk_e5m2_t'/>
    <var-decl name='the_nk_encoded_pack' type-id='dc80c374' mangled-name='the_nk_encoded_pack' visibility='default' elf-symbol-id='the_nk_encoded_pack'/>
    <var-decl name='the_nk_encoded_pack_size' type-id='3e514126' mangled-name='the_nk_encoded_pack_size' visibility='default' elf-symbol-id='the_nk_encoded_pack_size'/>
    <var-decl name='the_nk_encoded_t' type-id='a63130c2' mangled-name='the_nk_encoded_t' visibility='default' elf-symbol-id='the_nk_encoded_t'/>
    <var-decl name='the_nk_encoding_t' type-id='0206e549' mangled-name='the_nk_encoding_t' visibility='default' elf-symbol-id='the_nk_encoding_t'/>
    <var-decl name='the_nk_euclideans_packed_bf16' type-id='68a28fb6' mangled-name='the_nk_euclideans_packed_bf16' visibility='default' elf-symbol-id='the_nk_euclideans_packed_bf16'/>
    <var-decl name='the_nk_euclideans_packed_e2m1' type-id='518cff6c' mangled-name='the_nk_euclideans_packed_e2m1' visibility='default' elf-symbol-id='the_nk_euclideans_packed_e2m1'/>
    <var-decl name='the_nk_euclideans_packed_e2m3' type-id='fec18fb2' mangled-name='the_nk_euclideans_packed_e2m3' visibility='default' elf-symbol-id='the_nk_euclideans_packed_e2m3'/>
    <var-decl name='the_nk_euclideans_packed_e3m2' type-id='69c12e16' mangled-name='the_nk_euclideans_packed_e3m2' visibility='default' elf-symbol-id='the_nk_euclideans_packed_e3m2'/>
    <var-decl name='the_nk_euclideans_packed_e4m3' type-id='d3b04fec' mangled-name='the_nk_euclideans_packed_e4m3' visibility='default' elf-symbol-id='the_nk_euclideans_packed_e4m3'/>
    <var-decl name='the_nk_euclideans_packed_e5m2' type-id='66329ae8' mangled-name='the_nk_euclideans_packed_e5m2' visibility='default' elf-symbol-id='the_nk_euclideans_packed_e5m2'/>
    <var-decl name='the_nk_euclideans_packed_f16' type-id='214af2e6' mangled-name='the_nk_euclideans_packed_f16' visibility='default' elf-symbol-id='the_nk_euclideans_packed_f16'/>
    <var-decl name='the_nk_euclideans_packed_f32' type-id='d90086c1' mangled-name='the_nk_euclideans_packed_f32' visibility='default' elf-symbol-id='the_nk_euclideans_packed_f32'/>
    <var-decl name='the_nk_euclideans_packed_f64' type-id='947580b0' mangled-name='the_nk_euclideans_packed_f64' visibility='default' elf-symbol-id='the_nk_euclideans_packed_f64'/>
    <var-decl name='the_nk_euclideans_packed_i4' type-id='5ae180ac' mangled-name='the_nk_euclideans_packed_i4' visibility='default' elf-symbol-id='the_nk_euclideans_packed_i4'/>
    <var-decl name='the_nk_euclideans_packed_i8' type-id='21fac000' mangled-name='the_nk_euclideans_packed_i8' visibility='default' elf-symbol-id='the_nk_euclideans_packed_i8'/>
    <var-decl name='the_nk_euclideans_packed_u4' type-id='a9f98968' mangled-name='the_nk_euclideans_packed_u4' visibility='default' elf-symbol-id='the_nk_euclideans_packed_u4'/>
    <var-decl name='the_nk_euclideans_packed_u8' type-id='5e5e7d04' mangled-name='the_nk_euclideans_packed_u8' visibility='default' elf-symbol-id='the_nk_euclideans_packed_u8'/>
    <var-decl name='the_nk_euclideans_symmetric_bf16' type-id='e726f612' mangled-name='the_nk_euclideans_symmetric_bf16' visibility='default' elf-symbol-id='the_nk_euclideans_symmetric_bf16'/>
    <var-decl name='the_nk_euclideans_symmetric_e2m1' type-id='fe7ac584' mangled-name='the_nk_euclideans_symmetric_e2m1' visibility='default' elf-symbol-id='the_nk_euclideans_symmetric_e2m1'/>
    <var-decl name='the_nk_euclideans_symmetric_e2m3' type-id='7dec84ce' mangled-name='the_nk_euclideans_symmetric_e2m3' visibility='default' elf-symbol-id='the_nk_euclideans_symmetric_e2m3'/>
    <var-decl name='the_nk_euclideans_symmetric_e3m2' type-id='f1db64f2' mangled-name='the_nk_euclideans_symmetric_e3m2' visibility='default' elf-symbol-id='the_nk_euclideans_symmetric_e3m2'/>
    <var-decl name='the_nk_euclideans_symmetric_e4m3' type-id='0288b304' mangled-name='the_nk_euclideans_symmetric_e4m3' visibility='default' elf-symbol-id='the_nk_euclideans_symmetric_e4m3'/>
    <var-decl name='the_nk_euclideans_symmetric_e5m2' type-id='3136d1c0' mangled-name='the_nk_euclideans_symmetric_e5m2' visibility='default' elf-symbol-id='the_nk_euclideans_symmetric_e5m2'/>
    <var-decl name='the_nk_euclideans_symmetric_f16' type-id='d1cadae2' mangled-name='the_nk_euclideans_symmetric_f16' visibility='default' elf-symbol-id='the_nk_euclideans_symmetric_f16'/>
    <var-decl name='the_nk_euclideans_symmetric_f32' type-id='8d4de829' mangled-name='the_nk_euclideans_symmetric_f32' visibility='default' elf-symbol-id='the_nk_euclideans_symmetric_f32'/>
    <var-decl name='the_nk_euclideans_symmetric_f64' type-id='1d45f2c2' mangled-name='the_nk_euclideans_symmetric_f64' visibility='default' elf-symbol-id='the_nk_euclideans_symmetric_f64'/>
    <var-decl name='the_nk_euclideans_symmetric_i4' type-id='ae4409c4' mangled-name='the_nk_euclideans_symmetric_i4' visibility='default' elf-symbol-id='the_nk_euclideans_symmetric_i4'/>
    <var-decl name='the_nk_euclideans_symmetric_i8' type-id='3f753188' mangled-name='the_nk_euclideans_symmetric_i8' visibility='default' elf-symbol-id='the_nk_euclideans_symmetric_i8'/>
    <var-decl name='the_nk_euclideans_symmetric_u4' type-id='5378a940' mangled-name='the_nk_euclideans_symmetric_u4' visibility='default' elf-symbol-id='the_nk_euclideans_symmetric_u4'/>
    <var-decl name='the_nk_euclideans_symmetric_u8' type-id='4e9c26ac' mangled-name='the_nk_euclideans_symmetric_u8' visibility='default' elf-symbol-id='the_nk_euclideans_symmetric_u8'/>
    <var-decl name='the_nk_executor_t' type-id='745a5a3d' mangled-name='the_nk_executor_t' visibility='default' elf-symbol-id='the_nk_executor_t'/>
    <var-decl name='the_nk_f16_t' type-id='faa29ccf' mangled-name='the_nk_f16_t' visibility='default' elf-symbol-id='the_nk_f16_t'/>
    <var-decl name='the_nk_f32_t' type-id='6334b979' mangled-name='the_nk_f32_t' visibility='default' elf-symbol-id='the_nk_f32_t'/>
    <var-decl name='the_nk_f64_t' type-id='a1584ca4' mangled-name='the_nk_f64_t' visibility='default' elf-symbol-id='the_nk_f64_t'/>
    <var-decl name='the_nk_flags_t' type-id='cb1e1cc1' mangled-name='the_nk_flags_t' visibility='default' elf-symbol-id='the_nk_flags_t'/>
    <var-decl name='the_nk_format_t' type-id='a4028a77' mangled-name='the_nk_format_t' visibility='default' elf-symbol-id='the_nk_format_t'/>
    <var-decl name='the_nk_gated' type-id='cf8be0eb' mangled-name='the_nk_gated' visibility='default' elf-symbol-id='the_nk_gated'/>
    <var-decl name='the_nk_gather_rows' type-id='39f5defe' mangled-name='the_nk_gather_rows' visibility='default' elf-symbol-id='the_nk_gather_rows'/>
    <var-decl name='the_nk_gguf_info' type-id='a0c2814f' mangled-name='the_nk_gguf_info' visibility='default' elf-symbol-id='the_nk_gguf_info'/>
    <var-decl name='the_nk_gguf_info_t' type-id='1b06385a' mangled-name='the_nk_gguf_info_t' visibility='default' elf-symbol-id='the_nk_gguf_info_t'/>
    <var-decl name='the_nk_gguf_t' type-id='4c8d001d' mangled-name='the_nk_gguf_t' visibility='default' elf-symbol-id='the_nk_gguf_t'/>
    <var-decl name='the_nk_gguf_type' type-id='c08b601c' mangled-name='the_nk_gguf_type' visibility='default' elf-symbol-id='the_nk_gguf_type'/>
    <var-decl name='the_nk_grouped_matmul' type-id='ade3f8fe' mangled-name='the_nk_grouped_matmul' visibility='default' elf-symbol-id='the_nk_grouped_matmul'/>
    <var-decl name='the_nk_hammings_packed_u1' type-id='cdc258f6' mangled-name='the_nk_hammings_packed_u1' visibility='default' elf-symbol-id='the_nk_hammings_packed_u1'/>
    <var-decl name='the_nk_hammings_symmetric_u1' type-id='6c1eefc8' mangled-name='the_nk_hammings_symmetric_u1' visibility='default' elf-symbol-id='the_nk_hammings_symmetric_u1'/>
    <var-decl name='the_nk_i32_t' type-id='9384c0c2' mangled-name='the_nk_i32_t' visibility='default' elf-symbol-id='the_nk_i32_t'/>
    <var-decl name='the_nk_i4_t' type-id='6ec125bd' mangled-name='the_nk_i4_t' visibility='default' elf-symbol-id='the_nk_i4_t'/>
    <var-decl name='the_nk_i8_t' type-id='dfa4cc49' mangled-name='the_nk_i8_t' visibility='default' elf-symbol-id='the_nk_i8_t'/>
    <var-decl name='the_nk_image_order_t' type-id='af93b36a' mangled-name='the_nk_image_order_t' visibility='default' elf-symbol-id='the_nk_image_order_t'/>
    <var-decl name='the_nk_images_t' type-id='33d023f0' mangled-name='the_nk_images_t' visibility='default' elf-symbol-id='the_nk_images_t'/>
    <var-decl name='the_nk_isa_name' type-id='e5f872ed' mangled-name='the_nk_isa_name' visibility='default' elf-symbol-id='the_nk_isa_name'/>
    <var-decl name='the_nk_jaccards_packed_u1' type-id='51b557fd' mangled-name='the_nk_jaccards_packed_u1' visibility='default' elf-symbol-id='the_nk_jaccards_packed_u1'/>
    <var-decl name='the_nk_jaccards_symmetric_u1' type-id='6ba9e0db' mangled-name='the_nk_jaccards_symmetric_u1' visibility='default' elf-symbol-id='the_nk_jaccards_symmetric_u1'/>
    <var-decl name='the_nk_kernel_count' type-id='0838a534' mangled-name='the_nk_kernel_count' visibility='default' elf-symbol-id='the_nk_kernel_count'/>
    <var-decl name='the_nk_kernel_info' type-id='09bb1bca' mangled-name='the_nk_kernel_info' visibility='default' elf-symbol-id='the_nk_kernel_info'/>
    <var-decl name='the_nk_kernel_info_t' type-id='1e87ba26' mangled-name='the_nk_kernel_info_t' visibility='default' elf-symbol-id='the_nk_kernel_info_t'/>
    <var-decl name='the_nk_kv_append' type-id='ef45b5da' mangled-name='the_nk_kv_append' visibility='default' elf-symbol-id='the_nk_kv_append'/>
    <var-decl name='the_nk_kv_copy_page' type-id='d88b7ca9' mangled-name='the_nk_kv_copy_page' visibility='default' elf-symbol-id='the_nk_kv_copy_page'/>
    <var-decl name='the_nk_kv_ledger_add' type-id='729b0afa' mangled-name='the_nk_kv_ledger_add' visibility='default' elf-symbol-id='the_nk_kv_ledger_add'/>
    <var-decl name='the_nk_kv_ledger_append' type-id='08f5bba1' mangled-name='the_nk_kv_ledger_append' visibility='default' elf-symbol-id='the_nk_kv_ledger_append'/>
    <var-decl name='the_nk_kv_ledger_commit' type-id='5bbb46a7' mangled-name='the_nk_kv_ledger_commit' visibility='default' elf-symbol-id='the_nk_kv_ledger_commit'/>
    <var-decl name='the_nk_kv_ledger_create' type-id='68db0371' mangled-name='the_nk_kv_ledger_create' visibility='default' elf-symbol-id='the_nk_kv_ledger_create'/>
    <var-decl name='the_nk_kv_ledger_current_plan' type-id='6a020347' mangled-name='the_nk_kv_ledger_current_plan' visibility='default' elf-symbol-id='the_nk_kv_ledger_current_plan'/>
    <var-decl name='the_nk_kv_ledger_destroy' type-id='57952b6c' mangled-name='the_nk_kv_ledger_destroy' visibility='default' elf-symbol-id='the_nk_kv_ledger_destroy'/>
    <var-decl name='the_nk_kv_ledger_free_pages' type-id='6a020347' mangled-name='the_nk_kv_ledger_free_pages' visibility='default' elf-symbol-id='the_nk_kv_ledger_free_pages'/>
    <var-decl name='the_nk_kv_ledger_keep' type-id='6e557e1f' mangled-name='the_nk_kv_ledger_keep' visibility='default' elf-symbol-id='the_nk_kv_ledger_keep'/>
    <var-decl name='the_nk_kv_ledger_plan' type-id='0d5b0506' mangled-name='the_nk_kv_ledger_plan' visibility='default' elf-symbol-id='the_nk_kv_ledger_plan'/>
    <var-decl name='the_nk_kv_ledger_remove' type-id='5bbb46a7' mangled-name='the_nk_kv_ledger_remove' visibility='default' elf-symbol-id='the_nk_kv_ledger_remove'/>
    <var-decl name='the_nk_kv_ledger_t' type-id='cf3e5d35' mangled-name='the_nk_kv_ledger_t' visibility='default' elf-symbol-id='the_nk_kv_ledger_t'/>
    <var-decl name='the_nk_kv_ledger_table' type-id='9f963846' mangled-name='the_nk_kv_ledger_table' visibility='default' elf-symbol-id='the_nk_kv_ledger_table'/>
    <var-decl name='the_nk_kv_page_bytes' type-id='94e7b681' mangled-name='the_nk_kv_page_bytes' visibility='default' elf-symbol-id='the_nk_kv_page_bytes'/>
    <var-decl name='the_nk_kv_plan_t' type-id='9578195b' mangled-name='the_nk_kv_plan_t' visibility='default' elf-symbol-id='the_nk_kv_plan_t'/>
    <var-decl name='the_nk_kv_pool_t' type-id='fea1372c' mangled-name='the_nk_kv_pool_t' visibility='default' elf-symbol-id='the_nk_kv_pool_t'/>
    <var-decl name='the_nk_kv_rows_t' type-id='9bfd40d1' mangled-name='the_nk_kv_rows_t' visibility='default' elf-symbol-id='the_nk_kv_rows_t'/>
    <var-decl name='the_nk_kv_sequence_t' type-id='fb6db6e5' mangled-name='the_nk_kv_sequence_t' visibility='default' elf-symbol-id='the_nk_kv_sequence_t'/>
    <var-decl name='the_nk_kv_strided_t' type-id='35d7f1f1' mangled-name='the_nk_kv_strided_t' visibility='default' elf-symbol-id='the_nk_kv_strided_t'/>
    <var-decl name='the_nk_kv_table_t' type-id='61ebfce0' mangled-name='the_nk_kv_table_t' visibility='default' elf-symbol-id='the_nk_kv_table_t'/>
    <var-decl name='the_nk_last_error' type-id='e5f872ed' mangled-name='the_nk_last_error' visibility='default' elf-symbol-id='the_nk_last_error'/>
    <var-decl name='the_nk_layout_add_axis' type-id='3c65cc98' mangled-name='the_nk_layout_add_axis' visibility='default' elf-symbol-id='the_nk_layout_add_axis'/>
    <var-decl name='the_nk_layout_add_dimension' type-id='191b72f2' mangled-name='the_nk_layout_add_dimension' visibility='default' elf-symbol-id='the_nk_layout_add_dimension'/>
    <var-decl name='the_nk_layout_alignment' type-id='d233a789' mangled-name='the_nk_layout_alignment' visibility='default' elf-symbol-id='the_nk_layout_alignment'/>
    <var-decl name='the_nk_layout_compaction' type-id='41145d7d' mangled-name='the_nk_layout_compaction' visibility='default' elf-symbol-id='the_nk_layout_compaction'/>
    <var-decl name='the_nk_layout_elements' type-id='d233a789' mangled-name='the_nk_layout_elements' visibility='default' elf-symbol-id='the_nk_layout_elements'/>
    <var-decl name='the_nk_layout_gather' type-id='edf795c5' mangled-name='the_nk_layout_gather' visibility='default' elf-symbol-id='the_nk_layout_gather'/>
    <var-decl name='the_nk_layout_holds' type-id='131c7abe' mangled-name='the_nk_layout_holds' visibility='default' elf-symbol-id='the_nk_layout_holds'/>
    <var-decl name='the_nk_layout_init' type-id='10c20f72' mangled-name='the_nk_layout_init' visibility='default' elf-symbol-id='the_nk_layout_init'/>
    <var-decl name='the_nk_layout_pack' type-id='be5af865' mangled-name='the_nk_layout_pack' visibility='default' elf-symbol-id='the_nk_layout_pack'/>
    <var-decl name='the_nk_layout_scatter' type-id='24dd8613' mangled-name='the_nk_layout_scatter' visibility='default' elf-symbol-id='the_nk_layout_scatter'/>
    <var-decl name='the_nk_layout_serves' type-id='131c7abe' mangled-name='the_nk_layout_serves' visibility='default' elf-symbol-id='the_nk_layout_serves'/>
    <var-decl name='the_nk_layout_set_paging' type-id='27261220' mangled-name='the_nk_layout_set_paging' visibility='default' elf-symbol-id='the_nk_layout_set_paging'/>
    <var-decl name='the_nk_layout_set_partitioning' type-id='1b6eae43' mangled-name='the_nk_layout_set_partitioning' visibility='default' elf-symbol-id='the_nk_layout_set_partitioning'/>
    <var-decl name='the_nk_layout_set_strides' type-id='81f70a81' mangled-name='the_nk_layout_set_strides' visibility='default' elf-symbol-id='the_nk_layout_set_strides'/>
    <var-decl name='the_nk_layout_split' type-id='3c65cc98' mangled-name='the_nk_layout_split' visibility='default' elf-symbol-id='the_nk_layout_split'/>
    <var-decl name='the_nk_layout_stores' type-id='88363453' mangled-name='the_nk_layout_stores' visibility='default' elf-symbol-id='the_nk_layout_stores'/>
    <var-decl name='the_nk_layout_t' type-id='000e7458' mangled-name='the_nk_layout_t' visibility='default' elf-symbol-id='the_nk_layout_t'/>
    <var-decl name='the_nk_layout_vector_tile' type-id='ee10107a' mangled-name='the_nk_layout_vector_tile' visibility='default' elf-symbol-id='the_nk_layout_vector_tile'/>
    <var-decl name='the_nk_linalg_call_t' type-id='e845dadc' mangled-name='the_nk_linalg_call_t' visibility='default' elf-symbol-id='the_nk_linalg_call_t'/>
    <var-decl name='the_nk_linalg_cholesky' type-id='fc8993da' mangled-name='the_nk_linalg_cholesky' visibility='default' elf-symbol-id='the_nk_linalg_cholesky'/>
    <var-decl name='the_nk_linalg_det' type-id='fc8993da' mangled-name='the_nk_linalg_det' visibility='default' elf-symbol-id='the_nk_linalg_det'/>
    <var-decl name='the_nk_linalg_logdet' type-id='6dc67b1d' mangled-name='the_nk_linalg_logdet' visibility='default' elf-symbol-id='the_nk_linalg_logdet'/>
    <var-decl name='the_nk_linalg_lu' type-id='6dc67b1d' mangled-name='the_nk_linalg_lu' visibility='default' elf-symbol-id='the_nk_linalg_lu'/>
    <var-decl name='the_nk_linalg_lu_solve' type-id='0ba8207a' mangled-name='the_nk_linalg_lu_solve' visibility='default' elf-symbol-id='the_nk_linalg_lu_solve'/>
    <var-decl name='the_nk_linalg_qr' type-id='6dc67b1d' mangled-name='the_nk_linalg_qr' visibility='default' elf-symbol-id='the_nk_linalg_qr'/>
    <var-decl name='the_nk_linalg_solve' type-id='72c89d7f' mangled-name='the_nk_linalg_solve' visibility='default' elf-symbol-id='the_nk_linalg_solve'/>
    <var-decl name='the_nk_linalg_solve_triangular' type-id='72c89d7f' mangled-name='the_nk_linalg_solve_triangular' visibility='default' elf-symbol-id='the_nk_linalg_solve_triangular'/>
    <var-decl name='the_nk_linalg_svd' type-id='d8181f64' mangled-name='the_nk_linalg_svd' visibility='default' elf-symbol-id='the_nk_linalg_svd'/>
    <var-decl name='the_nk_linalg_workspace_size' type-id='4307eed2' mangled-name='the_nk_linalg_workspace_size' visibility='default' elf-symbol-id='the_nk_linalg_workspace_size'/>
    <var-decl name='the_nk_list_t' type-id='e5177516' mangled-name='the_nk_list_t' visibility='default' elf-symbol-id='the_nk_list_t'/>
    <var-decl name='the_nk_lists_t' type-id='4446a9fb' mangled-name='the_nk_lists_t' visibility='default' elf-symbol-id='the_nk_lists_t'/>
    <var-decl name='the_nk_match_sink_t' type-id='0384fb95' mangled-name='the_nk_match_sink_t' visibility='default' elf-symbol-id='the_nk_match_sink_t'/>
    <var-decl name='the_nk_match_t' type-id='12ee47cf' mangled-name='the_nk_match_t' visibility='default' elf-symbol-id='the_nk_match_t'/>
    <var-decl name='the_nk_matmul' type-id='3eacdca2' mangled-name='the_nk_matmul' visibility='default' elf-symbol-id='the_nk_matmul'/>
    <var-decl name='the_nk_matmul_t' type-id='b831c712' mangled-name='the_nk_matmul_t' visibility='default' elf-symbol-id='the_nk_matmul_t'/>
    <var-decl name='the_nk_matrix_t' type-id='64e6d2f5' mangled-name='the_nk_matrix_t' visibility='default' elf-symbol-id='the_nk_matrix_t'/>
    <var-decl name='the_nk_maxsim' type-id='7d8b4114' mangled-name='the_nk_maxsim' visibility='default' elf-symbol-id='the_nk_maxsim'/>
    <var-decl name='the_nk_metric_t' type-id='ea8cb3d2' mangled-name='the_nk_metric_t' visibility='default' elf-symbol-id='the_nk_metric_t'/>
    <var-decl name='the_nk_misfit_t' type-id='eaf1ce2c' mangled-name='the_nk_misfit_t' visibility='default' elf-symbol-id='the_nk_misfit_t'/>
    <var-decl name='the_nk_norm_kind_t' type-id='9d007d5f' mangled-name='the_nk_norm_kind_t' visibility='default' elf-symbol-id='the_nk_norm_kind_t'/>
    <var-decl name='the_nk_norm_t' type-id='673b3c48' mangled-name='the_nk_norm_t' visibility='default' elf-symbol-id='the_nk_norm_t'/>
    <var-decl name='the_nk_normalize' type-id='1104211b' mangled-name='the_nk_normalize' visibility='default' elf-symbol-id='the_nk_normalize'/>
    <var-decl name='the_nk_options_t' type-id='ef5fc18a' mangled-name='the_nk_options_t' visibility='default' elf-symbol-id='the_nk_options_t'/>
    <var-decl name='the_nk_output_t' type-id='132cebfd' mangled-name='the_nk_output_t' visibility='default' elf-symbol-id='the_nk_output_t'/>
    <var-decl name='the_nk_output_tensor_t' type-id='acda9451' mangled-name='the_nk_output_tensor_t' visibility='default' elf-symbol-id='the_nk_output_tensor_t'/>
    <var-decl name='the_nk_pack' type-id='314622b9' mangled-name='the_nk_pack' visibility='default' elf-symbol-id='the_nk_pack'/>
    <var-decl name='the_nk_pack_kind_t' type-id='a40fb568' mangled-name='the_nk_pack_kind_t' visibility='default' elf-symbol-id='the_nk_pack_kind_t'/>
    <var-decl name='the_nk_pack_size' type-id='2cc95466' mangled-name='the_nk_pack_size' visibility='default' elf-symbol-id='the_nk_pack_size'/>
    <var-decl name='the_nk_packed_append' type-id='4fe11548' mangled-name='the_nk_packed_append' visibility='default' elf-symbol-id='the_nk_packed_append'/>
    <var-decl name='the_nk_packed_format' type-id='8bfefd67' mangled-name='the_nk_packed_format' visibility='default' elf-symbol-id='the_nk_packed_format'/>
    <var-decl name='the_nk_packed_info' type-id='bc025641' mangled-name='the_nk_packed_info' visibility='default' elf-symbol-id='the_nk_packed_info'/>
    <var-decl name='the_nk_packed_info_t' type-id='78b6c387' mangled-name='the_nk_packed_info_t' visibility='default' elf-symbol-id='the_nk_packed_info_t'/>
    <var-decl name='the_nk_packed_remove' type-id='d0f20db6' mangled-name='the_nk_packed_remove' visibility='default' elf-symbol-id='the_nk_packed_remove'/>
    <var-decl name='the_nk_packed_replace' type-id='b2e69d7a' mangled-name='the_nk_packed_replace' visibility='default' elf-symbol-id='the_nk_packed_replace'/>
    <var-decl name='the_nk_packed_reserve' type-id='b55de369' mangled-name='the_nk_packed_reserve' visibility='default' elf-symbol-id='the_nk_packed_reserve'/>
    <var-decl name='the_nk_packed_seal' type-id='287c75cb' mangled-name='the_nk_packed_seal' visibility='default' elf-symbol-id='the_nk_packed_seal'/>
    <var-decl name='the_nk_packed_swap_remove' type-id='817f6c77' mangled-name='the_nk_packed_swap_remove' visibility='default' elf-symbol-id='the_nk_packed_swap_remove'/>
    <var-decl name='the_nk_packed_truncate' type-id='817f6c77' mangled-name='the_nk_packed_truncate' visibility='default' elf-symbol-id='the_nk_packed_truncate'/>
    <var-decl name='the_nk_packed_verify' type-id='9e6aaf1d' mangled-name='the_nk_packed_verify' visibility='default' elf-symbol-id='the_nk_packed_verify'/>
    <var-decl name='the_nk_packed_view' type-id='6f8754c5' mangled-name='the_nk_packed_view' visibility='default' elf-symbol-id='the_nk_packed_view'/>
    <var-decl name='the_nk_pairing_t' type-id='bbcb497c' mangled-name='the_nk_pairing_t' visibility='default' elf-symbol-id='the_nk_pairing_t'/>
    <var-decl name='the_nk_parallel_for_t' type-id='adc3dda7' mangled-name='the_nk_parallel_for_t' visibility='default' elf-symbol-id='the_nk_parallel_for_t'/>
    <var-decl name='the_nk_partitioning_t' type-id='bacd5e70' mangled-name='the_nk_partitioning_t' visibility='default' elf-symbol-id='the_nk_partitioning_t'/>
    <var-decl name='the_nk_piece_t' type-id='2b7aea9e' mangled-name='the_nk_piece_t' visibility='default' elf-symbol-id='the_nk_piece_t'/>
    <var-decl name='the_nk_pool_create' type-id='f3ced322' mangled-name='the_nk_pool_create' visibility='default' elf-symbol-id='the_nk_pool_create'/>
    <var-decl name='the_nk_pool_destroy' type-id='8d869a0d' mangled-name='the_nk_pool_destroy' visibility='default' elf-symbol-id='the_nk_pool_destroy'/>
    <var-decl name='the_nk_pool_executor' type-id='f522dc42' mangled-name='the_nk_pool_executor' visibility='default' elf-symbol-id='the_nk_pool_executor'/>
    <var-decl name='the_nk_pool_t' type-id='33424c90' mangled-name='the_nk_pool_t' visibility='default' elf-symbol-id='the_nk_pool_t'/>
    <var-decl name='the_nk_precision_t' type-id='f7a53b8c' mangled-name='the_nk_precision_t' visibility='default' elf-symbol-id='the_nk_precision_t'/>
    <var-decl name='the_nk_progress_t' type-id='87a909a7' mangled-name='the_nk_progress_t' visibility='default' elf-symbol-id='the_nk_progress_t'/>
    <var-decl name='the_nk_q_conv2d' type-id='0303d8eb' mangled-name='the_nk_q_conv2d' visibility='default' elf-symbol-id='the_nk_q_conv2d'/>
    <var-decl name='the_nk_q_conv2d_pack' type-id='6f871eff' mangled-name='the_nk_q_conv2d_pack' visibility='default' elf-symbol-id='the_nk_q_conv2d_pack'/>
    <var-decl name='the_nk_q_conv2d_pack_size' type-id='a1b7edd3' mangled-name='the_nk_q_conv2d_pack_size' visibility='default' elf-symbol-id='the_nk_q_conv2d_pack_size'/>
    <var-decl name='the_nk_q_conv2d_packed_shape' type-id='d4a4cfe2' mangled-name='the_nk_q_conv2d_packed_shape' visibility='default' elf-symbol-id='the_nk_q_conv2d_packed_shape'/>
    <var-decl name='the_nk_q_conv2d_shape' type-id='57c9040b' mangled-name='the_nk_q_conv2d_shape' visibility='default' elf-symbol-id='the_nk_q_conv2d_shape'/>
    <var-decl name='the_nk_q_matmul' type-id='bf5ec8c2' mangled-name='the_nk_q_matmul' visibility='default' elf-symbol-id='the_nk_q_matmul'/>
    <var-decl name='the_nk_quantize' type-id='c0610475' mangled-name='the_nk_quantize' visibility='default' elf-symbol-id='the_nk_quantize'/>
    <var-decl name='the_nk_radius_t' type-id='beb6c230' mangled-name='the_nk_radius_t' visibility='default' elf-symbol-id='the_nk_radius_t'/>
    <var-decl name='the_nk_reason_t' type-id='951f0a1a' mangled-name='the_nk_reason_t' visibility='default' elf-symbol-id='the_nk_reason_t'/>
    <var-decl name='the_nk_release_scratch' type-id='953b12f8' mangled-name='the_nk_release_scratch' visibility='default' elf-symbol-id='the_nk_release_scratch'/>
    <var-decl name='the_nk_requantization_t' type-id='3e9f5a46' mangled-name='the_nk_requantization_t' visibility='default' elf-symbol-id='the_nk_requantization_t'/>
    <var-decl name='the_nk_result_type' type-id='5b6a33e5' mangled-name='the_nk_result_type' visibility='default' elf-symbol-id='the_nk_result_type'/>
    <var-decl name='the_nk_rms_norm' type-id='0e365aa4' mangled-name='the_nk_rms_norm' visibility='default' elf-symbol-id='the_nk_rms_norm'/>
    <var-decl name='the_nk_rope' type-id='8bea72ae' mangled-name='the_nk_rope' visibility='default' elf-symbol-id='the_nk_rope'/>
    <var-decl name='the_nk_rope_angles' type-id='136eaa1c' mangled-name='the_nk_rope_angles' visibility='default' elf-symbol-id='the_nk_rope_angles'/>
    <var-decl name='the_nk_rope_t' type-id='ec35a146' mangled-name='the_nk_rope_t' visibility='default' elf-symbol-id='the_nk_rope_t'/>
    <var-decl name='the_nk_route' type-id='672ceff4' mangled-name='the_nk_route' visibility='default' elf-symbol-id='the_nk_route'/>
    <var-decl name='the_nk_route_sigmoid' type-id='29e43e77' mangled-name='the_nk_route_sigmoid' visibility='default' elf-symbol-id='the_nk_route_sigmoid'/>
    <var-decl name='the_nk_router_t' type-id='9cab0255' mangled-name='the_nk_router_t' visibility='default' elf-symbol-id='the_nk_router_t'/>
    <var-decl name='the_nk_scaling_t' type-id='55617d67' mangled-name='the_nk_scaling_t' visibility='default' elf-symbol-id='the_nk_scaling_t'/>
    <var-decl name='the_nk_score_candidates' type-id='92f481cc' mangled-name='the_nk_score_candidates' visibility='default' elf-symbol-id='the_nk_score_candidates'/>
    <var-decl name='the_nk_score_pair' type-id='5efaf1db' mangled-name='the_nk_score_pair' visibility='default' elf-symbol-id='the_nk_score_pair'/>
    <var-decl name='the_nk_score_rows' type-id='13844a24' mangled-name='the_nk_score_rows' visibility='default' elf-symbol-id='the_nk_score_rows'/>
    <var-decl name='the_nk_scorer_init' type-id='3473e39a' mangled-name='the_nk_scorer_init' visibility='default' elf-symbol-id='the_nk_scorer_init'/>
    <var-decl name='the_nk_scorer_t' type-id='130fbb0a' mangled-name='the_nk_scorer_t' visibility='default' elf-symbol-id='the_nk_scorer_t'/>
    <var-decl name='the_nk_search' type-id='84302b5d' mangled-name='the_nk_search' visibility='default' elf-symbol-id='the_nk_search'/>
    <var-decl name='the_nk_search_lists' type-id='90e88dc0' mangled-name='the_nk_search_lists' visibility='default' elf-symbol-id='the_nk_search_lists'/>
    <var-decl name='the_nk_search_merge' type-id='8046b88a' mangled-name='the_nk_search_merge' visibility='default' elf-symbol-id='the_nk_search_merge'/>
    <var-decl name='the_nk_search_radius' type-id='99c38983' mangled-name='the_nk_search_radius' visibility='default' elf-symbol-id='the_nk_search_radius'/>
    <var-decl name='the_nk_search_radius_symmetric' type-id='e5020e70' mangled-name='the_nk_search_radius_symmetric' visibility='default' elf-symbol-id='the_nk_search_radius_symmetric'/>
    <var-decl name='the_nk_search_t' type-id='21bd2fe6' mangled-name='the_nk_search_t' visibility='default' elf-symbol-id='the_nk_search_t'/>
    <var-decl name='the_nk_search_workspace_size' type-id='36c60715' mangled-name='the_nk_search_workspace_size' visibility='default' elf-symbol-id='the_nk_search_workspace_size'/>
    <var-decl name='the_nk_small_float_t' type-id='d257403e' mangled-name='the_nk_small_float_t' visibility='default' elf-symbol-id='the_nk_small_float_t'/>
    <var-decl name='the_nk_sort' type-id='741c49fe' mangled-name='the_nk_sort' visibility='default' elf-symbol-id='the_nk_sort'/>
    <var-decl name='the_nk_sort_workspace_size' type-id='4513a90d' mangled-name='the_nk_sort_workspace_size' visibility='default' elf-symbol-id='the_nk_sort_workspace_size'/>
    <var-decl name='the_nk_spline' type-id='03f21cf0' mangled-name='the_nk_spline' visibility='default' elf-symbol-id='the_nk_spline'/>
    <var-decl name='the_nk_status_is_valid' type-id='7f416e10' mangled-name='the_nk_status_is_valid' visibility='default' elf-symbol-id='the_nk_status_is_valid'/>
    <var-decl name='the_nk_status_name' type-id='36b5e028' mangled-name='the_nk_status_name' visibility='default' elf-symbol-id='the_nk_status_name'/>
    <var-decl name='the_nk_status_t' type-id='e7b5dc7c' mangled-name='the_nk_status_t' visibility='default' elf-symbol-id='the_nk_status_t'/>
    <var-decl name='the_nk_storage_t' type-id='d56a0c13' mangled-name='the_nk_storage_t' visibility='default' elf-symbol-id='the_nk_storage_t'/>
    <var-decl name='the_nk_task_t' type-id='d19490f9' mangled-name='the_nk_task_t' visibility='default' elf-symbol-id='the_nk_task_t'/>
    <var-decl name='the_nk_tensor_t' type-id='74f70f41' mangled-name='the_nk_tensor_t' visibility='default' elf-symbol-id='the_nk_tensor_t'/>
    <var-decl name='the_nk_term_t' type-id='a0be0a10' mangled-name='the_nk_term_t' visibility='default' elf-symbol-id='the_nk_term_t'/>
    <var-decl name='the_nk_tile_copy' type-id='d88594ff' mangled-name='the_nk_tile_copy' visibility='default' elf-symbol-id='the_nk_tile_copy'/>
    <var-decl name='the_nk_tile_divide_rows' type-id='9e19d79b' mangled-name='the_nk_tile_divide_rows' visibility='default' elf-symbol-id='the_nk_tile_divide_rows'/>
    <var-decl name='the_nk_tile_exp_difference' type-id='9e19d79b' mangled-name='the_nk_tile_exp_difference' visibility='default' elf-symbol-id='the_nk_tile_exp_difference'/>
    <var-decl name='the_nk_tile_fill' type-id='d015b223' mangled-name='the_nk_tile_fill' visibility='default' elf-symbol-id='the_nk_tile_fill'/>
    <var-decl name='the_nk_tile_masked_softmax_step' type-id='f7a09219' mangled-name='the_nk_tile_masked_softmax_step' visibility='default' elf-symbol-id='the_nk_tile_masked_softmax_step'/>
    <var-decl name='the_nk_tile_multiply_add' type-id='1926aac0' mangled-name='the_nk_tile_multiply_add' visibility='default' elf-symbol-id='the_nk_tile_multiply_add'/>
    <var-decl name='the_nk_tile_multiply_rows' type-id='9e19d79b' mangled-name='the_nk_tile_multiply_rows' visibility='default' elf-symbol-id='the_nk_tile_multiply_rows'/>
    <var-decl name='the_nk_tile_row_max' type-id='a5b7ad23' mangled-name='the_nk_tile_row_max' visibility='default' elf-symbol-id='the_nk_tile_row_max'/>
    <var-decl name='the_nk_tile_row_sum' type-id='b1e71c34' mangled-name='the_nk_tile_row_sum' visibility='default' elf-symbol-id='the_nk_tile_row_sum'/>
    <var-decl name='the_nk_tile_scale_band' type-id='2a1a8ecd' mangled-name='the_nk_tile_scale_band' visibility='default' elf-symbol-id='the_nk_tile_scale_band'/>
    <var-decl name='the_nk_tile_scale_mask' type-id='9f01622b' mangled-name='the_nk_tile_scale_mask' visibility='default' elf-symbol-id='the_nk_tile_scale_mask'/>
    <var-decl name='the_nk_tile_softmax_step' type-id='75d3a167' mangled-name='the_nk_tile_softmax_step' visibility='default' elf-symbol-id='the_nk_tile_softmax_step'/>
    <var-decl name='the_nk_tile_write_results' type-id='7185e934' mangled-name='the_nk_tile_write_results' visibility='default' elf-symbol-id='the_nk_tile_write_results'/>
    <var-decl name='the_nk_tile_zero' type-id='d6b7923c' mangled-name='the_nk_tile_zero' visibility='default' elf-symbol-id='the_nk_tile_zero'/>
    <var-decl name='the_nk_type_bits' type-id='0ced1757' mangled-name='the_nk_type_bits' visibility='default' elf-symbol-id='the_nk_type_bits'/>
    <var-decl name='the_nk_type_name' type-id='36b5e028' mangled-name='the_nk_type_name' visibility='default' elf-symbol-id='the_nk_type_name'/>
    <var-decl name='the_nk_type_t' type-id='74657ce6' mangled-name='the_nk_type_t' visibility='default' elf-symbol-id='the_nk_type_t'/>
    <var-decl name='the_nk_u1_t' type-id='706b4638' mangled-name='the_nk_u1_t' visibility='default' elf-symbol-id='the_nk_u1_t'/>
    <var-decl name='the_nk_u32_t' type-id='3b28f09e' mangled-name='the_nk_u32_t' visibility='default' elf-symbol-id='the_nk_u32_t'/>
    <var-decl name='the_nk_u4_t' type-id='07965c59' mangled-name='the_nk_u4_t' visibility='default' elf-symbol-id='the_nk_u4_t'/>
    <var-decl name='the_nk_u8_t' type-id='6fff060d' mangled-name='the_nk_u8_t' visibility='default' elf-symbol-id='the_nk_u8_t'/>
    <var-decl name='the_nk_version' type-id='e5f872ed' mangled-name='the_nk_version' visibility='default' elf-symbol-id='the_nk_version'/>
    <var-decl name='the_NK_ACTIVATION_ABS' type-id='7bc32b85' mangled-name='the_NK_ACTIVATION_ABS' visibility='default' elf-symbol-id='the_NK_ACTIVATION_ABS'/>
    <var-decl name='the_NK_ACTIVATION_ATAN' type-id='3727edd9' mangled-name='the_NK_ACTIVATION_ATAN' visibility='default' elf-symbol-id='the_NK_ACTIVATION_ATAN'/>
    <var-decl name='the_NK_ACTIVATION_CEIL' type-id='b3489f72' mangled-name='the_NK_ACTIVATION_CEIL' visibility='default' elf-symbol-id='the_NK_ACTIVATION_CEIL'/>
    <var-decl name='the_NK_ACTIVATION_COS' type-id='a0bbd132' mangled-name='the_NK_ACTIVATION_COS' visibility='default' elf-symbol-id='the_NK_ACTIVATION_COS'/>
    <var-decl name='the_NK_ACTIVATION_ELU' type-id='2c1bd285' mangled-name='the_NK_ACTIVATION_ELU' visibility='default' elf-symbol-id='the_NK_ACTIVATION_ELU'/>
    <var-decl name='the_NK_ACTIVATION_ERF' type-id='6949522a' mangled-name='the_NK_ACTIVATION_ERF' visibility='default' elf-symbol-id='the_NK_ACTIVATION_ERF'/>
    <var-decl name='the_NK_ACTIVATION_EXP' type-id='6f3a5112' mangled-name='the_NK_ACTIVATION_EXP' visibility='default' elf-symbol-id='the_NK_ACTIVATION_EXP'/>
    <var-decl name='the_NK_ACTIVATION_FLOOR' type-id='bfd06077' mangled-name='the_NK_ACTIVATION_FLOOR' visibility='default' elf-symbol-id='the_NK_ACTIVATION_FLOOR'/>
    <var-decl name='the_NK_ACTIVATION_GELU' type-id='49d14688' mangled-name='the_NK_ACTIVATION_GELU' visibility='default' elf-symbol-id='the_NK_ACTIVATION_GELU'/>
    <var-decl name='the_NK_ACTIVATION_GELU_TANH' type-id='82da7ce0' mangled-name='the_NK_ACTIVATION_GELU_TANH' visibility='default' elf-symbol-id='the_NK_ACTIVATION_GELU_TANH'/>
    <var-decl name='the_NK_ACTIVATION_HARD_SIGMOID' type-id='81a556e1' mangled-name='the_NK_ACTIVATION_HARD_SIGMOID' visibility='default' elf-symbol-id='the_NK_ACTIVATION_HARD_SIGMOID'/>
    <var-decl name='the_NK_ACTIVATION_HARD_SWISH' type-id='21c7df17' mangled-name='the_NK_ACTIVATION_HARD_SWISH' visibility='default' elf-symbol-id='the_NK_ACTIVATION_HARD_SWISH'/>
    <var-decl name='the_NK_ACTIVATION_LOG' type-id='4fe40c1b' mangled-name='the_NK_ACTIVATION_LOG' visibility='default' elf-symbol-id='the_NK_ACTIVATION_LOG'/>
    <var-decl name='the_NK_ACTIVATION_LOG_SIGMOID' type-id='a24f0894' mangled-name='the_NK_ACTIVATION_LOG_SIGMOID' visibility='default' elf-symbol-id='the_NK_ACTIVATION_LOG_SIGMOID'/>
    <var-decl name='the_NK_ACTIVATION_MISH' type-id='16a492fa' mangled-name='the_NK_ACTIVATION_MISH' visibility='default' elf-symbol-id='the_NK_ACTIVATION_MISH'/>
    <var-decl name='the_NK_ACTIVATION_NEG' type-id='573b11eb' mangled-name='the_NK_ACTIVATION_NEG' visibility='default' elf-symbol-id='the_NK_ACTIVATION_NEG'/>
    <var-decl name='the_NK_ACTIVATION_NONE' type-id='ddec81ed' mangled-name='the_NK_ACTIVATION_NONE' visibility='default' elf-symbol-id='the_NK_ACTIVATION_NONE'/>
    <var-decl name='the_NK_ACTIVATION_RECIPROCAL' type-id='60b16ef7' mangled-name='the_NK_ACTIVATION_RECIPROCAL' visibility='default' elf-symbol-id='the_NK_ACTIVATION_RECIPROCAL'/>
    <var-decl name='the_NK_ACTIVATION_RELU' type-id='f16d8855' mangled-name='the_NK_ACTIVATION_RELU' visibility='default' elf-symbol-id='the_NK_ACTIVATION_RELU'/>
    <var-decl name='the_NK_ACTIVATION_ROUND' type-id='3f088c21' mangled-name='the_NK_ACTIVATION_ROUND' visibility='default' elf-symbol-id='the_NK_ACTIVATION_ROUND'/>
    <var-decl name='the_NK_ACTIVATION_RSQRT' type-id='e8c11e9d' mangled-name='the_NK_ACTIVATION_RSQRT' visibility='default' elf-symbol-id='the_NK_ACTIVATION_RSQRT'/>
    <var-decl name='the_NK_ACTIVATION_SIGMOID' type-id='05f62029' mangled-name='the_NK_ACTIVATION_SIGMOID' visibility='default' elf-symbol-id='the_NK_ACTIVATION_SIGMOID'/>
    <var-decl name='the_NK_ACTIVATION_SIGN' type-id='cc87b016' mangled-name='the_NK_ACTIVATION_SIGN' visibility='default' elf-symbol-id='the_NK_ACTIVATION_SIGN'/>
    <var-decl name='the_NK_ACTIVATION_SILU' type-id='03a24a28' mangled-name='the_NK_ACTIVATION_SILU' visibility='default' elf-symbol-id='the_NK_ACTIVATION_SILU'/>
    <var-decl name='the_NK_ACTIVATION_SIN' type-id='c5558347' mangled-name='the_NK_ACTIVATION_SIN' visibility='default' elf-symbol-id='the_NK_ACTIVATION_SIN'/>
    <var-decl name='the_NK_ACTIVATION_SOFTPLUS' type-id='b713660b' mangled-name='the_NK_ACTIVATION_SOFTPLUS' visibility='default' elf-symbol-id='the_NK_ACTIVATION_SOFTPLUS'/>
    <var-decl name='the_NK_ACTIVATION_SOFTSIGN' type-id='3781d812' mangled-name='the_NK_ACTIVATION_SOFTSIGN' visibility='default' elf-symbol-id='the_NK_ACTIVATION_SOFTSIGN'/>
    <var-decl name='the_NK_ACTIVATION_SQRT' type-id='fcbc640d' mangled-name='the_NK_ACTIVATION_SQRT' visibility='default' elf-symbol-id='the_NK_ACTIVATION_SQRT'/>
    <var-decl name='the_NK_ACTIVATION_TAN' type-id='5db3427e' mangled-name='the_NK_ACTIVATION_TAN' visibility='default' elf-symbol-id='the_NK_ACTIVATION_TAN'/>
    <var-decl name='the_NK_ACTIVATION_TANH' type-id='b7313b02' mangled-name='the_NK_ACTIVATION_TANH' visibility='default' elf-symbol-id='the_NK_ACTIVATION_TANH'/>
    <var-decl name='the_NK_ARRANGEMENT_PARTITIONED' type-id='fb9c589a' mangled-name='the_NK_ARRANGEMENT_PARTITIONED' visibility='default' elf-symbol-id='the_NK_ARRANGEMENT_PARTITIONED'/>
    <var-decl name='the_NK_ARRANGEMENT_ROW_MAJOR' type-id='b5954bb3' mangled-name='the_NK_ARRANGEMENT_ROW_MAJOR' visibility='default' elf-symbol-id='the_NK_ARRANGEMENT_ROW_MAJOR'/>
    <var-decl name='the_NK_ARRANGEMENT_STRIDED' type-id='9a20b04a' mangled-name='the_NK_ARRANGEMENT_STRIDED' visibility='default' elf-symbol-id='the_NK_ARRANGEMENT_STRIDED'/>
    <var-decl name='the_NK_BAND_ALL' type-id='0f8568ed' mangled-name='the_NK_BAND_ALL' visibility='default' elf-symbol-id='the_NK_BAND_ALL'/>
    <var-decl name='the_NK_BAND_CAUSAL' type-id='244ee8af' mangled-name='the_NK_BAND_CAUSAL' visibility='default' elf-symbol-id='the_NK_BAND_CAUSAL'/>
    <var-decl name='the_NK_BAND_WINDOW' type-id='0c7a7282' mangled-name='the_NK_BAND_WINDOW' visibility='default' elf-symbol-id='the_NK_BAND_WINDOW'/>
    <var-decl name='the_NK_ENCODING_AFFINE' type-id='bc04d237' mangled-name='the_NK_ENCODING_AFFINE' visibility='default' elf-symbol-id='the_NK_ENCODING_AFFINE'/>
    <var-decl name='the_NK_ENCODING_CODEBOOK' type-id='a091b858' mangled-name='the_NK_ENCODING_CODEBOOK' visibility='default' elf-symbol-id='the_NK_ENCODING_CODEBOOK'/>
    <var-decl name='the_NK_ENCODING_GGUF' type-id='688c00cd' mangled-name='the_NK_ENCODING_GGUF' visibility='default' elf-symbol-id='the_NK_ENCODING_GGUF'/>
    <var-decl name='the_NK_ENCODING_SCALED' type-id='d86aa942' mangled-name='the_NK_ENCODING_SCALED' visibility='default' elf-symbol-id='the_NK_ENCODING_SCALED'/>
    <var-decl name='the_NK_ERROR_BUFFER_TOO_SMALL' type-id='b92b66e2' mangled-name='the_NK_ERROR_BUFFER_TOO_SMALL' visibility='default' elf-symbol-id='the_NK_ERROR_BUFFER_TOO_SMALL'/>
    <var-decl name='the_NK_ERROR_CANCELLED' type-id='84affccc' mangled-name='the_NK_ERROR_CANCELLED' visibility='default' elf-symbol-id='the_NK_ERROR_CANCELLED'/>
    <var-decl name='the_NK_ERROR_DEPTH_OVERFLOW' type-id='4f029eb5' mangled-name='the_NK_ERROR_DEPTH_OVERFLOW' visibility='default' elf-symbol-id='the_NK_ERROR_DEPTH_OVERFLOW'/>
    <var-decl name='the_NK_ERROR_INVALID_OPTION' type-id='56d3887c' mangled-name='the_NK_ERROR_INVALID_OPTION' visibility='default' elf-symbol-id='the_NK_ERROR_INVALID_OPTION'/>
    <var-decl name='the_NK_ERROR_MISFIT' type-id='c0d9424f' mangled-name='the_NK_ERROR_MISFIT' visibility='default' elf-symbol-id='the_NK_ERROR_MISFIT'/>
    <var-decl name='the_NK_ERROR_NOT_A_PACK' type-id='1059befa' mangled-name='the_NK_ERROR_NOT_A_PACK' visibility='default' elf-symbol-id='the_NK_ERROR_NOT_A_PACK'/>
    <var-decl name='the_NK_ERROR_NOT_CONTIGUOUS' type-id='c90f129f' mangled-name='the_NK_ERROR_NOT_CONTIGUOUS' visibility='default' elf-symbol-id='the_NK_ERROR_NOT_CONTIGUOUS'/>
    <var-decl name='the_NK_ERROR_NOT_FINITE' type-id='81aac700' mangled-name='the_NK_ERROR_NOT_FINITE' visibility='default' elf-symbol-id='the_NK_ERROR_NOT_FINITE'/>
    <var-decl name='the_NK_ERROR_NOT_POSITIVE_DEFINITE' type-id='f240b879' mangled-name='the_NK_ERROR_NOT_POSITIVE_DEFINITE' visibility='default' elf-symbol-id='the_NK_ERROR_NOT_POSITIVE_DEFINITE'/>
    <var-decl name='the_NK_ERROR_NULL_POINTER' type-id='8c94e79e' mangled-name='the_NK_ERROR_NULL_POINTER' visibility='default' elf-symbol-id='the_NK_ERROR_NULL_POINTER'/>
    <var-decl name='the_NK_ERROR_OUT_OF_MEMORY' type-id='1cfa9b15' mangled-name='the_NK_ERROR_OUT_OF_MEMORY' visibility='default' elf-symbol-id='the_NK_ERROR_OUT_OF_MEMORY'/>
    <var-decl name='the_NK_ERROR_OUT_OF_RANGE' type-id='b6cb0a77' mangled-name='the_NK_ERROR_OUT_OF_RANGE' visibility='default' elf-symbol-id='the_NK_ERROR_OUT_OF_RANGE'/>
    <var-decl name='the_NK_ERROR_OVERFLOW' type-id='37a5993b' mangled-name='the_NK_ERROR_OVERFLOW' visibility='default' elf-symbol-id='the_NK_ERROR_OVERFLOW'/>
    <var-decl name='the_NK_ERROR_OVERLAP' type-id='a74e2258' mangled-name='the_NK_ERROR_OVERLAP' visibility='default' elf-symbol-id='the_NK_ERROR_OVERLAP'/>
    <var-decl name='the_NK_ERROR_PACK_CORRUPT' type-id='b35fefea' mangled-name='the_NK_ERROR_PACK_CORRUPT' visibility='default' elf-symbol-id='the_NK_ERROR_PACK_CORRUPT'/>
    <var-decl name='the_NK_ERROR_PACK_TRUNCATED' type-id='8566ec41' mangled-name='the_NK_ERROR_PACK_TRUNCATED' visibility='default' elf-symbol-id='the_NK_ERROR_PACK_TRUNCATED'/>
    <var-decl name='the_NK_ERROR_PACK_UNSEALED' type-id='0faa6c5e' mangled-name='the_NK_ERROR_PACK_UNSEALED' visibility='default' elf-symbol-id='the_NK_ERROR_PACK_UNSEALED'/>
    <var-decl name='the_NK_ERROR_PACK_VERSION' type-id='40617e0f' mangled-name='the_NK_ERROR_PACK_VERSION' visibility='default' elf-symbol-id='the_NK_ERROR_PACK_VERSION'/>
    <var-decl name='the_NK_ERROR_RANK' type-id='4b834f37' mangled-name='the_NK_ERROR_RANK' visibility='default' elf-symbol-id='the_NK_ERROR_RANK'/>
    <var-decl name='the_NK_ERROR_SHAPE_MISMATCH' type-id='3b4a85bf' mangled-name='the_NK_ERROR_SHAPE_MISMATCH' visibility='default' elf-symbol-id='the_NK_ERROR_SHAPE_MISMATCH'/>
    <var-decl name='the_NK_ERROR_SINGULAR' type-id='a78d8390' mangled-name='the_NK_ERROR_SINGULAR' visibility='default' elf-symbol-id='the_NK_ERROR_SINGULAR'/>
    <var-decl name='the_NK_ERROR_SIZE_OVERFLOW' type-id='3865cb97' mangled-name='the_NK_ERROR_SIZE_OVERFLOW' visibility='default' elf-symbol-id='the_NK_ERROR_SIZE_OVERFLOW'/>
    <var-decl name='the_NK_ERROR_STRIDE' type-id='b47a4908' mangled-name='the_NK_ERROR_STRIDE' visibility='default' elf-symbol-id='the_NK_ERROR_STRIDE'/>
    <var-decl name='the_NK_ERROR_THREAD_START' type-id='05a48802' mangled-name='the_NK_ERROR_THREAD_START' visibility='default' elf-symbol-id='the_NK_ERROR_THREAD_START'/>
    <var-decl name='the_NK_ERROR_TYPE_MISMATCH' type-id='d337397a' mangled-name='the_NK_ERROR_TYPE_MISMATCH' visibility='default' elf-symbol-id='the_NK_ERROR_TYPE_MISMATCH'/>
    <var-decl name='the_NK_ERROR_UNSUPPORTED_TYPE' type-id='1f7d2845' mangled-name='the_NK_ERROR_UNSUPPORTED_TYPE' visibility='default' elf-symbol-id='the_NK_ERROR_UNSUPPORTED_TYPE'/>
    <var-decl name='the_NK_FLAG_ACCUMULATE' type-id='6be9326b' mangled-name='the_NK_FLAG_ACCUMULATE' visibility='default' elf-symbol-id='the_NK_FLAG_ACCUMULATE'/>
    <var-decl name='the_NK_FLAG_ALONG_ROWS' type-id='2d200df2' mangled-name='the_NK_FLAG_ALONG_ROWS' visibility='default' elf-symbol-id='the_NK_FLAG_ALONG_ROWS'/>
    <var-decl name='the_NK_FLAG_BANK_SCALE' type-id='525fc5f2' mangled-name='the_NK_FLAG_BANK_SCALE' visibility='default' elf-symbol-id='the_NK_FLAG_BANK_SCALE'/>
    <var-decl name='the_NK_FLAG_COMPENSATED' type-id='da5a2522' mangled-name='the_NK_FLAG_COMPENSATED' visibility='default' elf-symbol-id='the_NK_FLAG_COMPENSATED'/>
    <var-decl name='the_NK_FLAG_DESCENDING' type-id='94707743' mangled-name='the_NK_FLAG_DESCENDING' visibility='default' elf-symbol-id='the_NK_FLAG_DESCENDING'/>
    <var-decl name='the_NK_FLAG_GRID_OF_PARTS' type-id='f8b34576' mangled-name='the_NK_FLAG_GRID_OF_PARTS' visibility='default' elf-symbol-id='the_NK_FLAG_GRID_OF_PARTS'/>
    <var-decl name='the_NK_FLAG_MIRROR' type-id='15e8c80a' mangled-name='the_NK_FLAG_MIRROR' visibility='default' elf-symbol-id='the_NK_FLAG_MIRROR'/>
    <var-decl name='the_NK_FLAG_RENORMALIZE' type-id='636e2dc3' mangled-name='the_NK_FLAG_RENORMALIZE' visibility='default' elf-symbol-id='the_NK_FLAG_RENORMALIZE'/>
    <var-decl name='the_NK_FLAG_ROUND_TO_BF16' type-id='c1d8e9b1' mangled-name='the_NK_FLAG_ROUND_TO_BF16' visibility='default' elf-symbol-id='the_NK_FLAG_ROUND_TO_BF16'/>
    <var-decl name='the_NK_FLAG_SIGNED_BITS' type-id='103442f6' mangled-name='the_NK_FLAG_SIGNED_BITS' visibility='default' elf-symbol-id='the_NK_FLAG_SIGNED_BITS'/>
    <var-decl name='the_NK_FLAG_STRUCTURE_ONLY' type-id='dc64309d' mangled-name='the_NK_FLAG_STRUCTURE_ONLY' visibility='default' elf-symbol-id='the_NK_FLAG_STRUCTURE_ONLY'/>
    <var-decl name='the_NK_FLAG_TIES_TO_EVEN' type-id='4036738f' mangled-name='the_NK_FLAG_TIES_TO_EVEN' visibility='default' elf-symbol-id='the_NK_FLAG_TIES_TO_EVEN'/>
    <var-decl name='the_NK_FLAG_TRANSPOSE' type-id='5fb0f4a8' mangled-name='the_NK_FLAG_TRANSPOSE' visibility='default' elf-symbol-id='the_NK_FLAG_TRANSPOSE'/>
    <var-decl name='the_NK_FLAG_UNIT_DIAGONAL' type-id='3363340f' mangled-name='the_NK_FLAG_UNIT_DIAGONAL' visibility='default' elf-symbol-id='the_NK_FLAG_UNIT_DIAGONAL'/>
    <var-decl name='the_NK_FLAG_UPPER' type-id='cdcfc78f' mangled-name='the_NK_FLAG_UPPER' visibility='default' elf-symbol-id='the_NK_FLAG_UPPER'/>
    <var-decl name='the_NK_FLAG_VECTORS' type-id='7c04d63b' mangled-name='the_NK_FLAG_VECTORS' visibility='default' elf-symbol-id='the_NK_FLAG_VECTORS'/>
    <var-decl name='the_NK_FLOAT_CUSTOM' type-id='500c4dea' mangled-name='the_NK_FLOAT_CUSTOM' visibility='default' elf-symbol-id='the_NK_FLOAT_CUSTOM'/>
    <var-decl name='the_NK_FLOAT_E2M1' type-id='30146fdc' mangled-name='the_NK_FLOAT_E2M1' visibility='default' elf-symbol-id='the_NK_FLOAT_E2M1'/>
    <var-decl name='the_NK_FLOAT_E2M3' type-id='32147302' mangled-name='the_NK_FLOAT_E2M3' visibility='default' elf-symbol-id='the_NK_FLOAT_E2M3'/>
    <var-decl name='the_NK_FLOAT_E3M2' type-id='95e1c8a6' mangled-name='the_NK_FLOAT_E3M2' visibility='default' elf-symbol-id='the_NK_FLOAT_E3M2'/>
    <var-decl name='the_NK_FLOAT_E4M3' type-id='b4ac38f4' mangled-name='the_NK_FLOAT_E4M3' visibility='default' elf-symbol-id='the_NK_FLOAT_E4M3'/>
    <var-decl name='the_NK_FLOAT_E4M3FNUZ' type-id='eb0bc2e7' mangled-name='the_NK_FLOAT_E4M3FNUZ' visibility='default' elf-symbol-id='the_NK_FLOAT_E4M3FNUZ'/>
    <var-decl name='the_NK_FLOAT_E5M2' type-id='888dc6a0' mangled-name='the_NK_FLOAT_E5M2' visibility='default' elf-symbol-id='the_NK_FLOAT_E5M2'/>
    <var-decl name='the_NK_FLOAT_E5M2FNUZ' type-id='16c747eb' mangled-name='the_NK_FLOAT_E5M2FNUZ' visibility='default' elf-symbol-id='the_NK_FLOAT_E5M2FNUZ'/>
    <var-decl name='the_NK_GGUF_BF16' type-id='750eaa3f' mangled-name='the_NK_GGUF_BF16' visibility='default' elf-symbol-id='the_NK_GGUF_BF16'/>
    <var-decl name='the_NK_GGUF_F16' type-id='d9a1240d' mangled-name='the_NK_GGUF_F16' visibility='default' elf-symbol-id='the_NK_GGUF_F16'/>
    <var-decl name='the_NK_GGUF_F32' type-id='c59c8763' mangled-name='the_NK_GGUF_F32' visibility='default' elf-symbol-id='the_NK_GGUF_F32'/>
    <var-decl name='the_NK_GGUF_F8_E4M3' type-id='b4f1815a' mangled-name='the_NK_GGUF_F8_E4M3' visibility='default' elf-symbol-id='the_NK_GGUF_F8_E4M3'/>
    <var-decl name='the_NK_GGUF_IQ1_M' type-id='98f0fab1' mangled-name='the_NK_GGUF_IQ1_M' visibility='default' elf-symbol-id='the_NK_GGUF_IQ1_M'/>
    <var-decl name='the_NK_GGUF_IQ1_S' type-id='a2f10a6f' mangled-name='the_NK_GGUF_IQ1_S' visibility='default' elf-symbol-id='the_NK_GGUF_IQ1_S'/>
    <var-decl name='the_NK_GGUF_IQ2_S' type-id='537ba7b6' mangled-name='the_NK_GGUF_IQ2_S' visibility='default' elf-symbol-id='the_NK_GGUF_IQ2_S'/>
    <var-decl name='the_NK_GGUF_IQ2_XS' type-id='58baa338' mangled-name='the_NK_GGUF_IQ2_XS' visibility='default' elf-symbol-id='the_NK_GGUF_IQ2_XS'/>
    <var-decl name='the_NK_GGUF_IQ2_XXS' type-id='d8c210be' mangled-name='the_NK_GGUF_IQ2_XXS' visibility='default' elf-symbol-id='the_NK_GGUF_IQ2_XXS'/>
    <var-decl name='the_NK_GGUF_IQ3_S' type-id='d0040031' mangled-name='the_NK_GGUF_IQ3_S' visibility='default' elf-symbol-id='the_NK_GGUF_IQ3_S'/>
    <var-decl name='the_NK_GGUF_IQ3_XXS' type-id='2ed11c21' mangled-name='the_NK_GGUF_IQ3_XXS' visibility='default' elf-symbol-id='the_NK_GGUF_IQ3_XXS'/>
    <var-decl name='the_NK_GGUF_IQ4_NL' type-id='e8f93cd1' mangled-name='the_NK_GGUF_IQ4_NL' visibility='default' elf-symbol-id='the_NK_GGUF_IQ4_NL'/>
    <var-decl name='the_NK_GGUF_IQ4_XS' type-id='29cc8386' mangled-name='the_NK_GGUF_IQ4_XS' visibility='default' elf-symbol-id='the_NK_GGUF_IQ4_XS'/>
    <var-decl name='the_NK_GGUF_MXFP4' type-id='a6bfc785' mangled-name='the_NK_GGUF_MXFP4' visibility='default' elf-symbol-id='the_NK_GGUF_MXFP4'/>
    <var-decl name='the_NK_GGUF_NVFP4' type-id='99420802' mangled-name='the_NK_GGUF_NVFP4' visibility='default' elf-symbol-id='the_NK_GGUF_NVFP4'/>
    <var-decl name='the_NK_GGUF_Q1_0' type-id='4ffa2831' mangled-name='the_NK_GGUF_Q1_0' visibility='default' elf-symbol-id='the_NK_GGUF_Q1_0'/>
    <var-decl name='the_NK_GGUF_Q2_0' type-id='5396041c' mangled-name='the_NK_GGUF_Q2_0' visibility='default' elf-symbol-id='the_NK_GGUF_Q2_0'/>
    <var-decl name='the_NK_GGUF_Q2_K' type-id='ee95651d' mangled-name='the_NK_GGUF_Q2_K' visibility='default' elf-symbol-id='the_NK_GGUF_Q2_K'/>
    <var-decl name='the_NK_GGUF_Q3_K' type-id='c20d8a92' mangled-name='the_NK_GGUF_Q3_K' visibility='default' elf-symbol-id='the_NK_GGUF_Q3_K'/>
    <var-decl name='the_NK_GGUF_Q4_0' type-id='f5439b5a' mangled-name='the_NK_GGUF_Q4_0' visibility='default' elf-symbol-id='the_NK_GGUF_Q4_0'/>
    <var-decl name='the_NK_GGUF_Q4_1' type-id='f6439ced' mangled-name='the_NK_GGUF_Q4_1' visibility='default' elf-symbol-id='the_NK_GGUF_Q4_1'/>
    <var-decl name='the_NK_GGUF_Q4_K' type-id='7c42dcdf' mangled-name='the_NK_GGUF_Q4_K' visibility='default' elf-symbol-id='the_NK_GGUF_Q4_K'/>
    <var-decl name='the_NK_GGUF_Q5_0' type-id='7a1be245' mangled-name='the_NK_GGUF_Q5_0' visibility='default' elf-symbol-id='the_NK_GGUF_Q5_0'/>
    <var-decl name='the_NK_GGUF_Q5_1' type-id='791be0b2' mangled-name='the_NK_GGUF_Q5_1' visibility='default' elf-symbol-id='the_NK_GGUF_Q5_1'/>
    <var-decl name='the_NK_GGUF_Q5_K' type-id='6f1bd0f4' mangled-name='the_NK_GGUF_Q5_K' visibility='default' elf-symbol-id='the_NK_GGUF_Q5_K'/>
    <var-decl name='the_NK_GGUF_Q6_K' type-id='db32b671' mangled-name='the_NK_GGUF_Q6_K' visibility='default' elf-symbol-id='the_NK_GGUF_Q6_K'/>
    <var-decl name='the_NK_GGUF_Q8_0' type-id='21dfbe6e' mangled-name='the_NK_GGUF_Q8_0' visibility='default' elf-symbol-id='the_NK_GGUF_Q8_0'/>
    <var-decl name='the_NK_GGUF_TQ1_0' type-id='41a7f555' mangled-name='the_NK_GGUF_TQ1_0' visibility='default' elf-symbol-id='the_NK_GGUF_TQ1_0'/>
    <var-decl name='the_NK_GGUF_TQ2_0' type-id='c6803c40' mangled-name='the_NK_GGUF_TQ2_0' visibility='default' elf-symbol-id='the_NK_GGUF_TQ2_0'/>
    <var-decl name='the_NK_LINALG_CHOLESKY' type-id='482e915e' mangled-name='the_NK_LINALG_CHOLESKY' visibility='default' elf-symbol-id='the_NK_LINALG_CHOLESKY'/>
    <var-decl name='the_NK_LINALG_DET' type-id='c3cdbfab' mangled-name='the_NK_LINALG_DET' visibility='default' elf-symbol-id='the_NK_LINALG_DET'/>
    <var-decl name='the_NK_LINALG_LU' type-id='a79bc2e5' mangled-name='the_NK_LINALG_LU' visibility='default' elf-symbol-id='the_NK_LINALG_LU'/>
    <var-decl name='the_NK_LINALG_LU_SOLVE' type-id='33debee1' mangled-name='the_NK_LINALG_LU_SOLVE' visibility='default' elf-symbol-id='the_NK_LINALG_LU_SOLVE'/>
    <var-decl name='the_NK_LINALG_QR' type-id='62d0c4a9' mangled-name='the_NK_LINALG_QR' visibility='default' elf-symbol-id='the_NK_LINALG_QR'/>
    <var-decl name='the_NK_LINALG_SOLVE' type-id='afca8c55' mangled-name='the_NK_LINALG_SOLVE' visibility='default' elf-symbol-id='the_NK_LINALG_SOLVE'/>
    <var-decl name='the_NK_LINALG_SOLVE_TRIANGULAR' type-id='deb490eb' mangled-name='the_NK_LINALG_SOLVE_TRIANGULAR' visibility='default' elf-symbol-id='the_NK_LINALG_SOLVE_TRIANGULAR'/>
    <var-decl name='the_NK_LINALG_SVD' type-id='b44b42c9' mangled-name='the_NK_LINALG_SVD' visibility='default' elf-symbol-id='the_NK_LINALG_SVD'/>
    <var-decl name='the_NK_MAX_AXES' type-id='29e159d0' mangled-name='the_NK_MAX_AXES' visibility='default' elf-symbol-id='the_NK_MAX_AXES'/>
    <var-decl name='the_NK_MAX_DIMENSIONS' type-id='d3cf59f8' mangled-name='the_NK_MAX_DIMENSIONS' visibility='default' elf-symbol-id='the_NK_MAX_DIMENSIONS'/>
    <var-decl name='the_NK_MAX_HEAD_DEPTH' type-id='7e8a6f61' mangled-name='the_NK_MAX_HEAD_DEPTH' visibility='default' elf-symbol-id='the_NK_MAX_HEAD_DEPTH'/>
    <var-decl name='the_NK_MAX_PIECES' type-id='3d3724ba' mangled-name='the_NK_MAX_PIECES' visibility='default' elf-symbol-id='the_NK_MAX_PIECES'/>
    <var-decl name='the_NK_MAX_RANK' type-id='38b8b0cf' mangled-name='the_NK_MAX_RANK' visibility='default' elf-symbol-id='the_NK_MAX_RANK'/>
    <var-decl name='the_NK_MAX_THREADS' type-id='cb50138e' mangled-name='the_NK_MAX_THREADS' visibility='default' elf-symbol-id='the_NK_MAX_THREADS'/>
    <var-decl name='the_NK_METRIC_ANGULAR' type-id='60add743' mangled-name='the_NK_METRIC_ANGULAR' visibility='default' elf-symbol-id='the_NK_METRIC_ANGULAR'/>
    <var-decl name='the_NK_METRIC_DOT' type-id='9d347f7a' mangled-name='the_NK_METRIC_DOT' visibility='default' elf-symbol-id='the_NK_METRIC_DOT'/>
    <var-decl name='the_NK_METRIC_EUCLIDEAN' type-id='59647785' mangled-name='the_NK_METRIC_EUCLIDEAN' visibility='default' elf-symbol-id='the_NK_METRIC_EUCLIDEAN'/>
    <var-decl name='the_NK_METRIC_HAMMING' type-id='bd769596' mangled-name='the_NK_METRIC_HAMMING' visibility='default' elf-symbol-id='the_NK_METRIC_HAMMING'/>
    <var-decl name='the_NK_METRIC_JACCARD' type-id='b47ddc1d' mangled-name='the_NK_METRIC_JACCARD' visibility='default' elf-symbol-id='the_NK_METRIC_JACCARD'/>
    <var-decl name='the_NK_METRIC_SQUARED_EUCLIDEAN' type-id='5863279b' mangled-name='the_NK_METRIC_SQUARED_EUCLIDEAN' visibility='default' elf-symbol-id='the_NK_METRIC_SQUARED_EUCLIDEAN'/>
    <var-decl name='the_NK_MX_BLOCK' type-id='6664eeed' mangled-name='the_NK_MX_BLOCK' visibility='default' elf-symbol-id='the_NK_MX_BLOCK'/>
    <var-decl name='the_NK_NORM_LAYER' type-id='4e2c06ee' mangled-name='the_NK_NORM_LAYER' visibility='default' elf-symbol-id='the_NK_NORM_LAYER'/>
    <var-decl name='the_NK_NORM_RMS' type-id='2cc6b429' mangled-name='the_NK_NORM_RMS' visibility='default' elf-symbol-id='the_NK_NORM_RMS'/>
    <var-decl name='the_NK_NORM_SOFTMAX' type-id='453649d1' mangled-name='the_NK_NORM_SOFTMAX' visibility='default' elf-symbol-id='the_NK_NORM_SOFTMAX'/>
    <var-decl name='the_NK_NVFP4_BLOCK' type-id='82d2a5fa' mangled-name='the_NK_NVFP4_BLOCK' visibility='default' elf-symbol-id='the_NK_NVFP4_BLOCK'/>
    <var-decl name='the_NK_ORDER_NCHW' type-id='1ba54539' mangled-name='the_NK_ORDER_NCHW' visibility='default' elf-symbol-id='the_NK_ORDER_NCHW'/>
    <var-decl name='the_NK_ORDER_NHWC' type-id='eee0f4df' mangled-name='the_NK_ORDER_NHWC' visibility='default' elf-symbol-id='the_NK_ORDER_NHWC'/>
    <var-decl name='the_NK_PACK_ATTENTION' type-id='9176ff3e' mangled-name='the_NK_PACK_ATTENTION' visibility='default' elf-symbol-id='the_NK_PACK_ATTENTION'/>
    <var-decl name='the_NK_PACK_COMPRESSED' type-id='e0eb1935' mangled-name='the_NK_PACK_COMPRESSED' visibility='default' elf-symbol-id='the_NK_PACK_COMPRESSED'/>
    <var-decl name='the_NK_PACK_ENCODED' type-id='f2f1e1f2' mangled-name='the_NK_PACK_ENCODED' visibility='default' elf-symbol-id='the_NK_PACK_ENCODED'/>
    <var-decl name='the_NK_PACK_FILTERS' type-id='98b8df6b' mangled-name='the_NK_PACK_FILTERS' visibility='default' elf-symbol-id='the_NK_PACK_FILTERS'/>
    <var-decl name='the_NK_PACK_MATRIX' type-id='58dfa271' mangled-name='the_NK_PACK_MATRIX' visibility='default' elf-symbol-id='the_NK_PACK_MATRIX'/>
    <var-decl name='the_NK_PAIRING_INTERLEAVED' type-id='88433b8a' mangled-name='the_NK_PAIRING_INTERLEAVED' visibility='default' elf-symbol-id='the_NK_PAIRING_INTERLEAVED'/>
    <var-decl name='the_NK_PAIRING_SPLIT_HALF' type-id='c989bd6b' mangled-name='the_NK_PAIRING_SPLIT_HALF' visibility='default' elf-symbol-id='the_NK_PAIRING_SPLIT_HALF'/>
    <var-decl name='the_NK_PRECISION_EXACT' type-id='efa3a476' mangled-name='the_NK_PRECISION_EXACT' visibility='default' elf-symbol-id='the_NK_PRECISION_EXACT'/>
    <var-decl name='the_NK_PRECISION_FAST' type-id='fe8e38d1' mangled-name='the_NK_PRECISION_FAST' visibility='default' elf-symbol-id='the_NK_PRECISION_FAST'/>
    <var-decl name='the_NK_PRECISION_INT8' type-id='a0948d50' mangled-name='the_NK_PRECISION_INT8' visibility='default' elf-symbol-id='the_NK_PRECISION_INT8'/>
    <var-decl name='the_NK_Q10_ONE' type-id='d93abb13' mangled-name='the_NK_Q10_ONE' visibility='default' elf-symbol-id='the_NK_Q10_ONE'/>
    <var-decl name='the_NK_REASON_CROSSES_ROW' type-id='a943fdc6' mangled-name='the_NK_REASON_CROSSES_ROW' visibility='default' elf-symbol-id='the_NK_REASON_CROSSES_ROW'/>
    <var-decl name='the_NK_REASON_CUTS_PIECE' type-id='8a62063f' mangled-name='the_NK_REASON_CUTS_PIECE' visibility='default' elf-symbol-id='the_NK_REASON_CUTS_PIECE'/>
    <var-decl name='the_NK_REASON_NOT_AN_AXIS' type-id='7841772e' mangled-name='the_NK_REASON_NOT_AN_AXIS' visibility='default' elf-symbol-id='the_NK_REASON_NOT_AN_AXIS'/>
    <var-decl name='the_NK_REASON_NOT_A_MULTIPLE' type-id='43269f8d' mangled-name='the_NK_REASON_NOT_A_MULTIPLE' visibility='default' elf-symbol-id='the_NK_REASON_NOT_A_MULTIPLE'/>
    <var-decl name='the_NK_REASON_NOT_CONTIGUOUS' type-id='62d30a8d' mangled-name='the_NK_REASON_NOT_CONTIGUOUS' visibility='default' elf-symbol-id='the_NK_REASON_NOT_CONTIGUOUS'/>
    <var-decl name='the_NK_SCALING_MX' type-id='e1c87ced' mangled-name='the_NK_SCALING_MX' visibility='default' elf-symbol-id='the_NK_SCALING_MX'/>
    <var-decl name='the_NK_SCALING_MX_CEILING' type-id='ca98177d' mangled-name='the_NK_SCALING_MX_CEILING' visibility='default' elf-symbol-id='the_NK_SCALING_MX_CEILING'/>
    <var-decl name='the_NK_SCALING_NONE' type-id='2e2470c2' mangled-name='the_NK_SCALING_NONE' visibility='default' elf-symbol-id='the_NK_SCALING_NONE'/>
    <var-decl name='the_NK_SCALING_NVFP4' type-id='a7830602' mangled-name='the_NK_SCALING_NVFP4' visibility='default' elf-symbol-id='the_NK_SCALING_NVFP4'/>
    <var-decl name='the_NK_SCALING_ROW' type-id='6c136b94' mangled-name='the_NK_SCALING_ROW' visibility='default' elf-symbol-id='the_NK_SCALING_ROW'/>
    <var-decl name='the_NK_SCALING_TENSOR' type-id='72c960b9' mangled-name='the_NK_SCALING_TENSOR' visibility='default' elf-symbol-id='the_NK_SCALING_TENSOR'/>
    <var-decl name='the_NK_STORAGE_ENCODED' type-id='6c1df28e' mangled-name='the_NK_STORAGE_ENCODED' visibility='default' elf-symbol-id='the_NK_STORAGE_ENCODED'/>
    <var-decl name='the_NK_STORAGE_PACKED' type-id='020e1614' mangled-name='the_NK_STORAGE_PACKED' visibility='default' elf-symbol-id='the_NK_STORAGE_PACKED'/>
    <var-decl name='the_NK_STORAGE_STRIDED' type-id='757d3317' mangled-name='the_NK_STORAGE_STRIDED' visibility='default' elf-symbol-id='the_NK_STORAGE_STRIDED'/>
    <var-decl name='the_NK_SUCCESS' type-id='9bd0a139' mangled-name='the_NK_SUCCESS' visibility='default' elf-symbol-id='the_NK_SUCCESS'/>
    <var-decl name='the_NK_TYPE_BF16' type-id='39e918b4' mangled-name='the_NK_TYPE_BF16' visibility='default' elf-symbol-id='the_NK_TYPE_BF16'/>
    <var-decl name='the_NK_TYPE_E2M1' type-id='52f82862' mangled-name='the_NK_TYPE_E2M1' visibility='default' elf-symbol-id='the_NK_TYPE_E2M1'/>
    <var-decl name='the_NK_TYPE_E2M3' type-id='50f8253c' mangled-name='the_NK_TYPE_E2M3' visibility='default' elf-symbol-id='the_NK_TYPE_E2M3'/>
    <var-decl name='the_NK_TYPE_E3M2' type-id='44d9e548' mangled-name='the_NK_TYPE_E3M2' visibility='default' elf-symbol-id='the_NK_TYPE_E3M2'/>
    <var-decl name='the_NK_TYPE_E4M3' type-id='ee6091aa' mangled-name='the_NK_TYPE_E4M3' visibility='default' elf-symbol-id='the_NK_TYPE_E4M3'/>
    <var-decl name='the_NK_TYPE_E5M2' type-id='d22eb0ce' mangled-name='the_NK_TYPE_E5M2' visibility='default' elf-symbol-id='the_NK_TYPE_E5M2'/>
    <var-decl name='the_NK_TYPE_F16' type-id='f82ee6a4' mangled-name='the_NK_TYPE_F16' visibility='default' elf-symbol-id='the_NK_TYPE_F16'/>
    <var-decl name='the_NK_TYPE_F32' type-id='ec2a5692' mangled-name='the_NK_TYPE_F32' visibility='default' elf-symbol-id='the_NK_TYPE_F32'/>
    <var-decl name='the_NK_TYPE_F64' type-id='7c22ea7d' mangled-name='the_NK_TYPE_F64' visibility='default' elf-symbol-id='the_NK_TYPE_F64'/>
    <var-decl name='the_NK_TYPE_I32' type-id='0f4f922f' mangled-name='the_NK_TYPE_I32' visibility='default' elf-symbol-id='the_NK_TYPE_I32'/>
    <var-decl name='the_NK_TYPE_I4' type-id='34a5f98e' mangled-name='the_NK_TYPE_I4' visibility='default' elf-symbol-id='the_NK_TYPE_I4'/>
    <var-decl name='the_NK_TYPE_I64' type-id='1742d2d4' mangled-name='the_NK_TYPE_I64' visibility='default' elf-symbol-id='the_NK_TYPE_I64'/>
    <var-decl name='the_NK_TYPE_I8' type-id='30a5f342' mangled-name='the_NK_TYPE_I8' visibility='default' elf-symbol-id='the_NK_TYPE_I8'/>
    <var-decl name='the_NK_TYPE_NONE' type-id='49eb5725' mangled-name='the_NK_TYPE_NONE' visibility='default' elf-symbol-id='the_NK_TYPE_NONE'/>
    <var-decl name='the_NK_TYPE_U1' type-id='21743ed9' mangled-name='the_NK_TYPE_U1' visibility='default' elf-symbol-id='the_NK_TYPE_U1'/>
    <var-decl name='the_NK_TYPE_U32' type-id='04f9ac13' mangled-name='the_NK_TYPE_U32' visibility='default' elf-symbol-id='the_NK_TYPE_U32'/>
    <var-decl name='the_NK_TYPE_U4' type-id='24744392' mangled-name='the_NK_TYPE_U4' visibility='default' elf-symbol-id='the_NK_TYPE_U4'/>
    <var-decl name='the_NK_TYPE_U8' type-id='287449de' mangled-name='the_NK_TYPE_U8' visibility='default' elf-symbol-id='the_NK_TYPE_U8'/>
    <var-decl name='the_NK_VERSION_MAJOR' type-id='38f47284' mangled-name='the_NK_VERSION_MAJOR' visibility='default' elf-symbol-id='the_NK_VERSION_MAJOR'/>
    <function-type size-in-bits='64' id='403dbc71'>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='cacf0f16'>
      <parameter type-id='8ad3f703'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='986f24f0'>
      <parameter type-id='33424c90'/>
      <return type-id='d12f749c'/>
    </function-type>
    <function-type size-in-bits='64' id='7e6bdd3a'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4c8d001d'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='7e6812b2'>
      <parameter type-id='505bed1a'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='8000ebb0'>
      <parameter type-id='c20d504a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='3c3c04fc'>
      <parameter type-id='c20d504a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='613f838c'>
      <parameter type-id='c20d504a'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='8a8ed829'>
      <parameter type-id='2fc84a40'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='5de7fdb1'>
      <parameter type-id='2fc84a40'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9542190b'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='750a91ef'>
      <parameter type-id='8e55e1e9'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='22501eba'>
      <parameter type-id='dc3fa30c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='b0cf15c6'>
      <parameter type-id='dc3fa30c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='a0ef7342'>
      <parameter type-id='dc3fa30c'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='e04dbbc4'>
      <parameter type-id='dd1737c2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='323f8368'>
      <parameter type-id='dd1737c2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='c61bdf00'>
      <parameter type-id='dd1737c2'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='f187de90'>
      <parameter type-id='240edaae'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='892f54dc'>
      <parameter type-id='240edaae'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='882b22ec'>
      <parameter type-id='240edaae'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='02b84952'>
      <parameter type-id='41acb174'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='295be81e'>
      <parameter type-id='41acb174'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='feec0a8a'>
      <parameter type-id='41acb174'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='0631c7e6'>
      <parameter type-id='e87f9388'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='04ce63ba'>
      <parameter type-id='e87f9388'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='81af966e'>
      <parameter type-id='e87f9388'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='75dbf4d8'>
      <parameter type-id='7c06a91c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='6d935ee4'>
      <parameter type-id='7c06a91c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='f525bc84'>
      <parameter type-id='7c06a91c'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='ac13ab7d'>
      <parameter type-id='892d87d6'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a1584ca4'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='1367dcfa'>
      <parameter type-id='892d87d6'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='6e474505'>
      <parameter type-id='892d87d6'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='a1584ca4'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='1aafc930'>
      <parameter type-id='6c56b643'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a1584ca4'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='1996d357'>
      <parameter type-id='6c56b643'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='991f64ae'>
      <parameter type-id='6c56b643'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='a1584ca4'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='addf0f72'>
      <parameter type-id='e34ce4ec'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='1d328adf'>
      <parameter type-id='e34ce4ec'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9384c0c2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='3068f53e'>
      <parameter type-id='e34ce4ec'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='1991762a'>
      <parameter type-id='e34ce4ec'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='9e8b2da7'>
      <parameter type-id='e34ce4ec'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9384c0c2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='e71beb86'>
      <parameter type-id='2268c070'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='9b6d14fb'>
      <parameter type-id='2268c070'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9384c0c2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='f950655a'>
      <parameter type-id='2268c070'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='dd45ce0e'>
      <parameter type-id='2268c070'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='2765b6f3'>
      <parameter type-id='2268c070'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9384c0c2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='bfa4b1ff'>
      <parameter type-id='56428709'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='97a7f4c3'>
      <parameter type-id='56428709'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='fe57e5b7'>
      <parameter type-id='56428709'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b573e7e9'/>
      <parameter type-id='87939ee3'/>
      <parameter type-id='56428709'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='9ff0b994'>
      <parameter type-id='eda6f422'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='e8953c9a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='90421557'/>
      <parameter type-id='4aafb922'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='1b3d87e0'>
      <parameter type-id='87eff797'/>
      <parameter type-id='f0008e21'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='7cafe385'>
      <parameter type-id='87eff797'/>
      <parameter type-id='78c01427'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='30ec247d'>
      <parameter type-id='87eff797'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='5e2c97cd'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='189fc0c5'>
      <parameter type-id='87eff797'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='e98c7612'>
      <parameter type-id='c5cf7d74'/>
      <parameter type-id='94c7bf7d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='2ce29505'/>
      <parameter type-id='78c01427'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='81f30881'>
      <parameter type-id='1b0e739d'/>
      <parameter type-id='ee21e71c'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1e31a5a1'/>
      <parameter type-id='000e7458'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='c3a9529d'>
      <parameter type-id='1b0e739d'/>
      <parameter type-id='78c01427'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='4dc5a7c0'>
      <parameter type-id='1b0e739d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='eaf1ce2c'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='4b3614ba'>
      <parameter type-id='9e477890'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='db51e227'>
      <parameter type-id='9e477890'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='7253b20c'>
      <parameter type-id='9e477890'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='d3810d4f'>
      <parameter type-id='9e477890'/>
      <parameter type-id='2fc84a40'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='c1a1e744'>
      <parameter type-id='9e477890'/>
      <parameter type-id='8e55e1e9'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='b023bf41'>
      <parameter type-id='9e477890'/>
      <parameter type-id='1b830fb6'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='da981f34'>
      <parameter type-id='9e477890'/>
      <parameter type-id='87eff797'/>
      <parameter type-id='f0008e21'/>
      <parameter type-id='94c7bf7d'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='57428d95'>
      <parameter type-id='9e477890'/>
      <parameter type-id='c5cf7d74'/>
      <parameter type-id='94c7bf7d'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='d89099b6'>
      <parameter type-id='9e477890'/>
      <parameter type-id='bb7198a8'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='7961bdc0'>
      <parameter type-id='9e477890'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='14dfc1af'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='ec9f42d4'>
      <parameter type-id='9e477890'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='14dfc1af'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='239c3106'>
      <parameter type-id='9e477890'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='51de1fd0'>
      <parameter type-id='9e477890'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='87939ee3'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='86391311'>
      <parameter type-id='9e477890'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='8e75104f'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='98cb7f71'>
      <parameter type-id='9e477890'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='8e75104f'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <parameter type-id='78c01427'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='22979127'>
      <parameter type-id='9e477890'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='8e75104f'/>
      <parameter type-id='fc24799d'/>
      <parameter type-id='12ee47cf'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='9d3c05e6'>
      <parameter type-id='9e477890'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='1614b854'>
      <parameter type-id='9e477890'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='3b6d6031'>
      <parameter type-id='9e477890'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='78378f1c'>
      <parameter type-id='9e477890'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9542190b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='2f284bf7'>
      <parameter type-id='9e477890'/>
      <parameter type-id='4380ea35'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='eb8ef3cb'>
      <parameter type-id='9e477890'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='7fc009fa'>
      <parameter type-id='9e477890'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='cac2b46b'>
      <parameter type-id='9e477890'/>
      <parameter type-id='86b5f56c'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='84c3dd16'>
      <parameter type-id='9e477890'/>
      <parameter type-id='8e75104f'/>
      <parameter type-id='fc24799d'/>
      <parameter type-id='12ee47cf'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='39ab41b2'>
      <parameter type-id='9e477890'/>
      <parameter type-id='ee21e71c'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='ee21e71c'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='cc559412'>
      <parameter type-id='9e477890'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='547b57bb'>
      <parameter type-id='9e477890'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='705b74fd'>
      <parameter type-id='9e477890'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='f8730d75'>
      <parameter type-id='9e477890'/>
      <parameter type-id='9542190b'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='c8a60c6c'>
      <parameter type-id='9e477890'/>
      <parameter type-id='78c01427'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='ee1f13da'>
      <parameter type-id='9e477890'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='e95a1bc0'>
      <parameter type-id='9e477890'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='94c7bf7d'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='1a50fd4a'>
      <parameter type-id='9e477890'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='0a4bab6f'>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='b3c9930c'>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='7de4e9ef'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='8ac2d9ca'>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='ee8e6b37'>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='7a53214f'>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='6d61a6a1'>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='7683c3fc'>
      <parameter type-id='5ad1d989'/>
      <parameter type-id='ee21e71c'/>
      <parameter type-id='ee21e71c'/>
      <parameter type-id='eaf1ce2c'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='219b18e7'>
      <parameter type-id='5ad1d989'/>
      <parameter type-id='ee21e71c'/>
      <parameter type-id='eaf1ce2c'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='437c0b7a'>
      <parameter type-id='4254766b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='51009d87'>
      <parameter type-id='4254766b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='1db2a312'>
      <parameter type-id='341822b0'/>
      <parameter type-id='1966ba3a'/>
      <parameter type-id='1966ba3a'/>
      <parameter type-id='1966ba3a'/>
      <parameter type-id='e7b5dc7c'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='860711a9'>
      <parameter type-id='341822b0'/>
      <parameter type-id='1966ba3a'/>
      <parameter type-id='1966ba3a'/>
      <parameter type-id='e7b5dc7c'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='2d63a970'>
      <parameter type-id='341822b0'/>
      <parameter type-id='1966ba3a'/>
      <parameter type-id='e7b5dc7c'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='67aee3be'>
      <parameter type-id='341822b0'/>
      <parameter type-id='341822b0'/>
      <parameter type-id='1966ba3a'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='bf2e645b'>
      <parameter type-id='341822b0'/>
      <parameter type-id='341822b0'/>
      <parameter type-id='1966ba3a'/>
      <parameter type-id='e7b5dc7c'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='d6d337c0'>
      <parameter type-id='341822b0'/>
      <parameter type-id='341822b0'/>
      <parameter type-id='341822b0'/>
      <parameter type-id='1966ba3a'/>
      <parameter type-id='e7b5dc7c'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='3ab0131f'>
      <parameter type-id='341822b0'/>
      <parameter type-id='341822b0'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='4e81d8e1'>
      <parameter type-id='341822b0'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='2ce29505'/>
      <parameter type-id='78c01427'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='09d842fc'>
      <parameter type-id='341822b0'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='1966ba3a'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='b79db64f'>
      <parameter type-id='f7f58059'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='eceea2de'>
      <parameter type-id='f7f58059'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='3b28f09e'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='f9505bf7'>
      <parameter type-id='f7f58059'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='65505431'>
      <parameter type-id='f7f58059'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='e28732a4'>
      <parameter type-id='f7f58059'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='3b28f09e'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='85a8101e'>
      <parameter type-id='60ca6a38'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='e712fc8f'>
      <parameter type-id='60ca6a38'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='3b28f09e'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='b2b56832'>
      <parameter type-id='60ca6a38'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='35506ef6'>
      <parameter type-id='60ca6a38'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='6d7dd307'>
      <parameter type-id='60ca6a38'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='3b28f09e'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='947ab03a'>
      <parameter type-id='3a076fc4'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='3288537b'>
      <parameter type-id='3a076fc4'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='3b28f09e'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='1b7b8b46'>
      <parameter type-id='3a076fc4'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='04bf6fc2'>
      <parameter type-id='3a076fc4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='d85a0443'>
      <parameter type-id='3a076fc4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='3b28f09e'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='7a32a6bf'>
      <parameter type-id='ee21e71c'/>
      <parameter type-id='ee21e71c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b573e7e9'/>
      <parameter type-id='78c01427'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='9b634486'>
      <parameter type-id='916176f1'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='03da135a'>
      <parameter type-id='622c5b97'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='bfa1fabf'>
      <parameter type-id='622c5b97'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='20a5f500'>
      <parameter type-id='622c5b97'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='3971da6e'>
      <parameter type-id='8ad3f703'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='bbf5e0cc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='9b74d878'>
      <parameter type-id='63ff0177'/>
      <parameter type-id='341822b0'/>
      <parameter type-id='341822b0'/>
      <parameter type-id='2ce29505'/>
      <parameter type-id='78c01427'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='f56c66e0'>
      <parameter type-id='622c5b97'/>
      <parameter type-id='9542190b'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='9542190b'/>
      <parameter type-id='130fbb0a'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='c31aad81'>
      <parameter type-id='622c5b97'/>
      <parameter type-id='9542190b'/>
      <parameter type-id='9542190b'/>
      <parameter type-id='74657ce6'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='75577eeb'>
      <parameter type-id='1fbe333e'/>
      <parameter type-id='1b06385a'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='139dc63c'>
      <parameter type-id='9542190b'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='88ec9612'>
      <parameter type-id='9542190b'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='dabc4b8b'>
      <parameter type-id='392267bf'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='bc47ccdc'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='f91b16a9'>
      <parameter type-id='2d37b2c1'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='bc47ccdc'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='5807b481'>
      <parameter type-id='faa29ccf'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='bc47ccdc'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='25cf687b'>
      <parameter type-id='6334b979'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='bc47ccdc'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='bffe506c'>
      <parameter type-id='cf3e5d35'/>
      <parameter type-id='87eff797'/>
      <parameter type-id='e8953c9a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='61ebfce0'/>
      <parameter type-id='9578195b'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='4442759d'>
      <parameter type-id='cf3e5d35'/>
      <parameter type-id='87eff797'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='e8953c9a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='a4a21ab8'>
      <parameter type-id='cf3e5d35'/>
      <parameter type-id='e8953c9a'/>
      <parameter type-id='fb6db6e5'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='07cd1fcb'>
      <parameter type-id='cf3e5d35'/>
      <parameter type-id='be9e3376'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='8130b773'>
      <parameter type-id='cf3e5d35'/>
      <parameter type-id='7d191304'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='8a670dfd'>
      <parameter type-id='000e7458'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='7ac8c0e8'>
      <parameter type-id='000e7458'/>
      <parameter type-id='037df84f'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='3c2e51f7'>
      <parameter type-id='000e7458'/>
      <parameter type-id='5ad1d989'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaf1ce2c'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='c3228528'>
      <parameter type-id='000e7458'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='6f62ce86'>
      <parameter type-id='000e7458'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='fb097a9e'>
      <parameter type-id='000e7458'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='eb4af388'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='7408d286'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='35aec30b'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='361f7a7d'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='4dbac135'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='b53fa1b9'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='7408d286'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='0d1be269'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='7408d286'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='5befa4ce'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='361f7a7d'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='f3396d51'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='361f7a7d'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='18e7dd9f'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='1b08ae12'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='eda63788'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1e87ba26'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='d7a37eb8'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='6b5ec8ce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='de0c63e9'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='c20d504a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='c20d504a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='e8f73841'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='41acb174'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='41acb174'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='84ed7b33'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7c06a91c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7c06a91c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='1124366f'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='892d87d6'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='892d87d6'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='ffa6ba61'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='2268c070'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='2268c070'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='303bb2ac'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='7408d286'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='002fafcf'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='361f7a7d'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='dec9bd3f'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='e87b44f5'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='7855fea2'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='f6a01015'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='e0f4c573'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='cb785ebf'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='75d5541d'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='c20d504a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='34c6f38b'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='41acb174'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='14b2a5b3'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7c06a91c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='eb167739'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='892d87d6'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='512b445f'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='2268c070'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='e32fb782'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='7f6500a5'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='1e58a155'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='6b04ee2d'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='ccb3df94'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='cb785ebf'/>
      <parameter type-id='cb785ebf'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='b95ba40a'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='49098228'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='11aa6b7e'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='90e6f32f'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='960cc32a'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='1966ba3a'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='0ae648a9'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='341822b0'/>
      <parameter type-id='1966ba3a'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='9850694e'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='341822b0'/>
      <parameter type-id='341822b0'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='1966ba3a'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='662663be'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='537f185f'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='853aa2ef'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='e29dad93'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='a4028a77'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='786653d8'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='33d023f0'/>
      <parameter type-id='78c01427'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='eab15d99'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='64e6d2f5'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='e5700665'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='78b6c387'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='2396ec91'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='78c01427'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='0800f3f1'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='78c01427'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='bf27cb8f'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='90421557'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='80b387f3'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='c5da8898'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9e477890'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='e8aea369'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='2ce29505'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='9750b835'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='916176f1'/>
    </function-type>
    <function-type size-in-bits='64' id='ae2eaa42'>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='796bdf4c'>
      <parameter type-id='26a90f95'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='76c39bcb'>
      <parameter type-id='eda6f422'/>
      <return type-id='be9e3376'/>
    </function-type>
    <function-type size-in-bits='64' id='ce8664fb'>
      <parameter type-id='9542190b'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='ee076206'>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='229dea42'>
      <parameter type-id='cf3e5d35'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='8a1c4f61'>
      <parameter type-id='33424c90'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='609191f2'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='550a35bd'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1f11f696'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
</abi-corpus>
