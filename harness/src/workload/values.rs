//! Reads the `V,V` of `--input`.

use foldcheck_ir::{Input, Module, Program, Rng, Scalar};

/// The size of the buffer behind a pointer argument.
const BUFFER_BYTES: usize = 256;

pub(super) fn read(text: &str, program: &Program, seed: u64) -> Result<Input, String> {
    let signature = program.function().signature();
    let words: Vec<&str> =
        text.split([',', ' ', '\t', '<', '>', '(', ')']).filter(|word| !word.is_empty()).collect();
    let lanes: Vec<Scalar> = signature.params.iter().flat_map(|param| param.ty.lanes()).collect();
    // A variadic function gets zeros for the words that are left out.
    let spare = signature.params.len() - signature.fixed().len();
    if !(lanes.len() - spare..=lanes.len()).contains(&words.len()) {
        return Err(format!("has {} values, but the function takes {}", words.len(), lanes.len()));
    }
    let mut input = Input { seed, ..Input::default() };
    for (word, scalar) in words.into_iter().chain(std::iter::repeat("0")).zip(lanes) {
        let bits = if scalar == Scalar::Ptr && word == "buffer" {
            Input::buffer_address(input.buffers.len()).into()
        } else if scalar == Scalar::Ptr && word == "callback" {
            Input::callback_address(0).into()
        } else if let Some(place) = word.strip_prefix('@').filter(|_| scalar == Scalar::Ptr) {
            let problem = || format!("has `{word}`, which is no writable global of the function");
            place_in_global(place, &program.module).ok_or_else(problem)?
        } else {
            lane(word, scalar).ok_or_else(|| format!("has `{word}`, which is no {scalar}"))?
        };
        // An address as a finding prints it gets its buffer too.
        let is_next_buffer =
            |index: &usize| bits >> 16 == u128::from(Input::buffer_address(*index)) >> 16;
        let buffer = (0..Input::MAX_BUFFERS).find(is_next_buffer).filter(|_| scalar == Scalar::Ptr);
        for index in input.buffers.len()..buffer.map_or(0, |last| last + 1) {
            let mut bytes = vec![0; BUFFER_BYTES];
            Rng::stream(seed, index as u64).fill(&mut bytes);
            input.buffers.push(bytes);
        }
        input.args.push(bits);
    }
    Ok(input)
}

/// `NAME` or `NAME+OFFSET`.
fn place_in_global(text: &str, module: &Module) -> Option<u128> {
    let (name, offset) = text.split_once('+').unwrap_or((text, "0"));
    let (global, _) =
        module.globals.iter().find(|(_, it)| it.name == name && module.is_observable(it))?;
    Some(Input::global_address(global, lane(offset, Scalar::I32)? as u32))
}

/// Hexadecimal gives the bits, of a float too.
fn lane(word: &str, scalar: Scalar) -> Option<u128> {
    let (is_negative, digits) = word.strip_prefix('-').map_or((false, word), |rest| (true, rest));
    let hex = digits.strip_prefix("0x").or(digits.strip_prefix("0X"));
    let magnitude = match (hex, scalar) {
        (Some(_), _) if is_negative && scalar.is_float() => return None,
        (Some(hex), _) => u128::from_str_radix(hex, 16).ok()?,
        (None, Scalar::I1) if word == "true" => 1,
        (None, Scalar::I1) if word == "false" => 0,
        (None, Scalar::Ptr) if word == "null" => 0,
        (None, Scalar::Int(_) | Scalar::Ptr) => digits.parse().ok()?,
        (None, Scalar::Float) => return Some(word.parse::<f32>().ok()?.to_bits().into()),
        (None, Scalar::Double) => return Some(word.parse::<f64>().ok()?.to_bits().into()),
        (None, Scalar::Half | Scalar::BFloat | Scalar::Fp128) => {
            return Some(scalar.float_bits(word.parse().ok()?));
        }
    };
    let width = scalar.width();
    match is_negative {
        true => (magnitude <= width.sign_bit()).then_some(magnitude.wrapping_neg() & width.mask()),
        false => (magnitude <= width.mask()).then_some(magnitude),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_must_fit_its_type() {
        assert_eq!(
            ["-128", "255", "0xff", "256", "-129", "1.0"].map(|word| lane(word, Scalar::I8)),
            [Some(128), Some(255), Some(255), None, None, None]
        );
        assert_eq!(
            ["-0.0", "0x7fa00000", "1", "-0x1"].map(|word| lane(word, Scalar::Float)),
            [Some(0x8000_0000), Some(0x7fa0_0000), Some(0x3f80_0000), None]
        );
    }
}
