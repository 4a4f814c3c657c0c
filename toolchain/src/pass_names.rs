//! One name for each of LLVM's passes: the one that release 22 prints, which is its flag.

/// Lines of `name = older name`, for the names that the rule below gets wrong.
const OLDER_NAMES: &str = include_str!("pass-names.txt");

pub(crate) fn normalize(printed: &str) -> String {
    let mut pairs = OLDER_NAMES.lines().filter_map(|line| line.split_once(" = "));
    if let Some((name, _)) = pairs.find(|(_, older)| *older == printed) {
        return name.to_owned();
    }
    let mut spaced = String::new();
    for character in
        printed.strip_suffix("Pass").or(printed.strip_suffix(" pass")).unwrap_or(printed).chars()
    {
        if character.is_ascii_uppercase()
            && spaced.ends_with(|previous: char| previous.is_ascii_lowercase())
        {
            spaced.push(' ');
        }
        spaced.push(character);
    }
    let words = spaced
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::normalize;

    #[test]
    fn old_and_new_names_meet() {
        for (old, new) in [
            ("ARM Instruction Selection", "arm-isel"),
            ("Type Promotion", "type-promotion"),
            ("EarlyCSEPass", "early-cse"),
            ("GVNPass", "gvn"),
            ("Post RA top-down list latency scheduler", "post-RA-sched"),
        ] {
            assert_eq!([normalize(old), normalize(new)], [new.to_lowercase(), new.to_lowercase()]);
        }
    }
}
