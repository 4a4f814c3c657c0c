//! The addresses that instructions hold as a distance from themselves.

use super::pattern::decode;
use super::{Encoding, Form, Instruction, bit, field};

/// The lowest `width` bits as a signed number.
fn signed(bits: u32, width: u32) -> u32 {
    ((bits << (32 - width)) as i32 >> (32 - width)) as u32
}

impl Instruction {
    /// Where it branches to, loads from or points to, if it lies at `address` and says so relative to that.
    pub fn relative_target(self, address: u32) -> Option<u32> {
        let pc = address.wrapping_add(if self.form == Form::Arm { 8 } else { 4 });
        let branch = |offset: u32| Some(pc.wrapping_add(offset));
        let literal = |is_ahead: bool, distance: u32| {
            Some((pc & !3).wrapping_add(if is_ahead { distance } else { distance.wrapping_neg() }))
        };
        match self.encoding() {
            Encoding::Arm(bits) => decode!(bits, {
                "xxxx 101x" => branch(signed(bits << 2, 26)),
                "cccc 010x xxxx 1111" => literal(bit(bits, 23), field(bits, 0, 12)),
                "cccc 000x x1xx 1111 xxxx xxxx 11x1" | "cccc 000x x1xx 1111 xxxx xxxx 1011" => {
                    literal(bit(bits, 23), field(bits, 8, 4) << 4 | field(bits, 0, 4))
                },
                "cccc 0010 100x 1111" | "cccc 0010 010x 1111" => {
                    literal(bit(bits, 23), field(bits, 0, 8).rotate_right(2 * field(bits, 8, 4)))
                },
                _ => None,
            }),
            Encoding::Coprocessor(bits) => decode!(bits, {
                "cccc 1101 xx01 1111 xxxx 1001" => literal(bit(bits, 23), 2 * field(bits, 0, 8)),
                "cccc 1101 xx01 1111 xxxx 101x" => literal(bit(bits, 23), 4 * field(bits, 0, 8)),
                _ => None,
            }),
            Encoding::Thumb16(bits) => decode!(bits, {
                "0100 1xxx" | "1010 0xxx" => literal(true, 4 * field(bits, 16, 8)),
                "1011 x0x1" => branch(field(bits, 25, 1) << 6 | field(bits, 19, 5) << 1),
                "1101 111x" => None,
                "1101" => branch(signed(bits >> 16 << 1, 9)),
                "1110 0xxx" => branch(signed(bits >> 16 << 1, 12)),
                _ => None,
            }),
            Encoding::Thumb32(bits) => {
                let [sign, j1, j2] = [26, 13, 11].map(|position| field(bits, position, 1));
                let low = field(bits, 0, 11) << 1;
                let near = sign << 20 | j2 << 19 | j1 << 18 | field(bits, 16, 6) << 12 | low;
                let far = sign << 24
                    | (j1 ^ sign ^ 1) << 23
                    | (j2 ^ sign ^ 1) << 22
                    | field(bits, 16, 10) << 12
                    | low;
                decode!(bits, {
                    "1111 100x xxx1 1111" => literal(bit(bits, 23), field(bits, 0, 12)),
                    "1110 1001 x101 1111" => literal(bit(bits, 23), 4 * field(bits, 0, 8)),
                    "1111 0x10 0000 1111 0xxx" | "1111 0x10 1010 1111 0xxx" => {
                        literal(!bit(bits, 23), sign << 11 | field(bits, 12, 3) << 8 | field(bits, 0, 8))
                    },
                    "1111 0xcc cxxx xxxx 10x0" => branch(signed(near, 21)),
                    "1111 0xxx xxxx xxxx 1xx1" => branch(signed(far, 25)),
                    "1111 0xxx xxxx xxxx 11x0 xxxx xxxx xxx0" => literal(true, signed(far, 25)),
                    _ => None,
                })
            }
        }
    }
}
