//! The tensor types of GGUF files.

use crate::error::{check, fail, text, Result, Status};
use crate::sys;
use std::{ffi::CString, str::FromStr};

/// A tensor type, by the number that a GGUF file gives it or parsed from its name. Calls refuse any but the constants
/// here, with [`Status::UnsupportedType`].
///
/// The query and key weights of a GGUF Llama are stored for [`Rope::interleaved`](crate::Rope::interleaved), unlike
/// those from Hugging Face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gguf(pub i32);

macro_rules! types {
    ($($name:ident = $code:ident,)*) => {
        impl Gguf {
            $(#[doc = concat!("`", stringify!($code), "`")] pub const $name: Self = Self(sys::$code);)*
        }
    };
}

types! {
    // generate `{upper} = {constant},` for NK_GGUF_(.*)
    F32 = NK_GGUF_F32,
    F16 = NK_GGUF_F16,
    Q4_0 = NK_GGUF_Q4_0,
    Q4_1 = NK_GGUF_Q4_1,
    Q5_0 = NK_GGUF_Q5_0,
    Q5_1 = NK_GGUF_Q5_1,
    Q8_0 = NK_GGUF_Q8_0,
    Q2_K = NK_GGUF_Q2_K,
    Q3_K = NK_GGUF_Q3_K,
    Q4_K = NK_GGUF_Q4_K,
    Q5_K = NK_GGUF_Q5_K,
    Q6_K = NK_GGUF_Q6_K,
    IQ2_XXS = NK_GGUF_IQ2_XXS,
    IQ2_XS = NK_GGUF_IQ2_XS,
    IQ3_XXS = NK_GGUF_IQ3_XXS,
    IQ1_S = NK_GGUF_IQ1_S,
    IQ4_NL = NK_GGUF_IQ4_NL,
    IQ3_S = NK_GGUF_IQ3_S,
    IQ2_S = NK_GGUF_IQ2_S,
    IQ4_XS = NK_GGUF_IQ4_XS,
    IQ1_M = NK_GGUF_IQ1_M,
    BF16 = NK_GGUF_BF16,
    TQ1_0 = NK_GGUF_TQ1_0,
    TQ2_0 = NK_GGUF_TQ2_0,
    MXFP4 = NK_GGUF_MXFP4,
    NVFP4 = NK_GGUF_NVFP4,
    Q1_0 = NK_GGUF_Q1_0,
    Q2_0 = NK_GGUF_Q2_0,
    F8_E4M3 = NK_GGUF_F8_E4M3,
    // end of generated lines
}

/// The blocks of a GGUF type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GgufInfo {
    /// Such as `Q4_K`.
    pub name: &'static str,
    /// The elements in a block. A row is whole blocks.
    pub block_elements: usize,
    /// The bytes of a block.
    pub block_bytes: usize,
    /// The block in which [`Precision::Int8`](crate::Precision::Int8) rounds left rows, or 0 for the plain types.
    pub left_block: usize,
}

impl Gguf {
    /// The type's name and blocks.
    pub fn info(self) -> Result<GgufInfo> {
        // SAFETY: zeros are valid in every field, the size is set, and the name lives as long as the library.
        unsafe {
            let mut info: sys::nk_gguf_info_t = std::mem::zeroed();
            info.size = std::mem::size_of_val(&info);
            check(sys::nk_gguf_info(self.0, &mut info))?;
            let sys::nk_gguf_info_t { name, block_elements, block_bytes, left_block, .. } = info;
            Ok(GgufInfo { name: text(name), block_elements, block_bytes, left_block })
        }
    }
}

impl FromStr for Gguf {
    type Err = crate::Error;

    fn from_str(name: &str) -> Result<Self> {
        let terminated =
            CString::new(name).or_else(|_| fail(Status::UnsupportedType, format!("{name:?} is no GGUF type")))?;
        let mut code = 0;
        // SAFETY: the name is terminated, and `code` is writable.
        check(unsafe { sys::nk_gguf_type(terminated.as_ptr(), &mut code) })?;
        Ok(Self(code))
    }
}
