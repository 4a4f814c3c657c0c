//! Ordinary Rust. `check` must compare rustc's IR for each function.

pub enum Shape {
    Square(u8),
    Rectangle(u8, u16),
    Nothing,
}

#[inline(never)]
pub fn area(shape: &Shape) -> u32 {
    match *shape {
        Shape::Square(side) => u32::from(side).pow(2),
        Shape::Rectangle(width, height) => u32::from(width) * u32::from(height),
        Shape::Nothing => 0,
    }
}

#[inline(never)]
pub fn checked_average(a: i32, b: i32) -> Option<i32> {
    Some(a.checked_add(b)? / 2)
}

#[inline(never)]
pub fn to_byte(level: f32) -> u8 {
    (level * 255.0) as u8
}

#[inline(never)]
pub fn count_digits(text: &[u8]) -> usize {
    text.iter().filter(|byte| byte.is_ascii_digit()).count()
}

#[inline(never)]
pub fn element(items: &[u16; 8], index: usize) -> u16 {
    items[index].rotate_left(3).saturating_sub(7)
}
