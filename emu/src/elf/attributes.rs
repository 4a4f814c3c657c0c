//! Finds the float ABI among the build attributes in `.ARM.attributes`.

use foldcheck_arch::FloatAbi;
use object::elf::Tag_File;
use object::read::elf::AttributesSection;

use super::Header;

const CPU_RAW_NAME: u64 = 4;
const CPU_NAME: u64 = 5;
const FP_NUMBER_MODEL: u64 = 23;
const VFP_ARGS: u64 = 28;
const COMPATIBILITY: u64 = 32;

/// `None` if the object works with either ABI or does not say.
pub(super) fn float_abi(
    section: &AttributesSection<'_, Header>,
) -> object::Result<Option<FloatAbi>> {
    let (mut vfp_args, mut may_use_floats) = (None, false);
    for vendor in section.subsections()? {
        let vendor = vendor?;
        if vendor.vendor() != b"aeabi" {
            continue;
        }
        for scope in vendor.subsubsections() {
            let scope = scope?;
            if scope.tag() != Tag_File {
                continue;
            }
            let mut reader = scope.attributes();
            while let Some(tag) = reader.read_tag()? {
                // From 32 on, the parity of a tag gives the type of its value.
                let is_text = matches!(tag, CPU_RAW_NAME | CPU_NAME) || (tag > 32 && tag % 2 == 1);
                let number = if is_text { 0 } else { reader.read_integer()? };
                if is_text || tag == COMPATIBILITY {
                    reader.read_string()?;
                }
                match tag {
                    FP_NUMBER_MODEL => may_use_floats = number != 0,
                    VFP_ARGS => vfp_args = Some(number),
                    _ => {}
                }
            }
        }
    }
    Ok(match vfp_args {
        Some(0) => Some(FloatAbi::Soft),
        Some(1) => Some(FloatAbi::Hard),
        // Compilers leave out the default, soft float. Assemblers leave out both tags.
        None if may_use_floats => Some(FloatAbi::Soft),
        _ => None,
    })
}
