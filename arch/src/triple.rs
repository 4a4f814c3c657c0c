//! Reads a triple as LLVM, GCC, rustc or Android spells it.

use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{FloatAbi, Target};

/// A triple that is not in the table of targets.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the target `{0}` is not one of those that `foldcheck targets` lists")]
pub struct UnknownTarget(String);

/// The table's name for a version, and its other spellings.
const SPELLINGS: [(&str, &[&str]); 6] = [
    ("v5te", &["v5e", "v5tej", "v5tel", "v5tejl"]),
    ("v6", &["v6j", "v6k", "v6kz", "v6z", "v6l", "v6hl"]),
    ("v6m", &["v6sm"]),
    ("v7a", &["v7", "v7l", "v7hl", "v7neon"]),
    ("v8a", &["v8", "v8l"]),
    ("v4t", &["v4tl"]),
];

fn find(text: &str) -> Option<Target> {
    let (name, rest) = text.split_once('-').map_or((text, None), |(name, rest)| (name, Some(rest)));
    // Android puts the level of its API last.
    let system = rest.map(|rest| rest.trim_end_matches(|c: char| c.is_ascii_digit()));
    let is_android =
        system.is_some_and(|it| it.ends_with("android") || it.ends_with("androideabi"));
    let float_abi = match system {
        None => None,
        Some(system) if system.ends_with("eabihf") => Some(FloatAbi::Hard),
        Some(system) if system.ends_with("eabi") || is_android => Some(FloatAbi::Soft),
        Some(_) => return None,
    };
    let (prefix, version) =
        ["arm", "thumb"].into_iter().find_map(|it| Some((it, name.strip_prefix(it)?)))?;
    let (order, version) = match version.strip_prefix("eb").or(version.strip_suffix("eb")) {
        Some(version) => ("eb", version),
        None => ("", version),
    };
    let version = match version {
        // What LLVM takes for a triple that names no version.
        "" if float_abi == Some(FloatAbi::Hard) => "v6",
        "" if is_android => "v5te",
        "" if float_abi.is_some() => "v4t",
        _ => SPELLINGS
            .iter()
            .find(|(_, others)| others.contains(&version))
            .map_or(version, |it| it.0),
    };
    Target::all().iter().copied().find(|target| {
        // The M profile has only Thumb, whichever way it is spelled.
        let prefix = if target.architecture.is_m_profile() { "thumb" } else { prefix };
        target.triple.starts_with(&format!("{prefix}{order}{version}-"))
            && float_abi.is_none_or(|abi| abi == target.float_abi)
    })
}

impl FromStr for Target {
    type Err = UnknownTarget;

    /// Reads a triple, or its architecture alone.
    fn from_str(text: &str) -> Result<Self, UnknownTarget> {
        find(text).ok_or_else(|| UnknownTarget(text.to_owned()))
    }
}

impl Serialize for Target {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.triple)
    }
}

impl<'de> Deserialize<'de> for Target {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn triples_are_read_as_llvm_clang_and_rustc_spell_them() {
        for &target in Target::all() {
            assert_eq!(target.to_string().parse::<Target>().unwrap(), target);
        }
        for (spelling, target) in [
            ("armv7-unknown-linux-gnueabihf", Target::ARMV7A),
            ("armv7a-none-eabihf", Target::ARMV7A),
            ("thumbv7neon-unknown-linux-gnueabihf", Target::THUMBV7A),
            ("thumbv7-unknown-linux-gnueabihf", Target::THUMBV7A),
            ("armv8a-unknown-linux-gnueabihf", Target::ARMV8A),
            ("armv5te-unknown-linux-gnueabi", Target::ARMV5TE),
            ("thumbv7em-unknown-none-eabihf", Target::THUMBV7EM),
            ("armv7em-none-eabihf", Target::THUMBV7EM),
            ("armv6m-none-eabi", Target::THUMBV6M),
            ("armv5e-unknown-none-eabi", Target::ARMV5TE),
            ("thumbv7m", Target::THUMBV7M),
        ] {
            assert_eq!(spelling.parse::<Target>().ok(), Some(target), "{spelling}");
        }
        for (spelling, triple) in [
            ("arm-none-eabi", "armv4t-none-eabi"),
            ("arm-unknown-linux-gnueabihf", "armv6-none-eabihf"),
            ("armv6kz-unknown-linux-musleabihf", "armv6-none-eabihf"),
            ("armv7-none-linux-android21", "armv7a-linux-gnueabi"),
            ("thumbv7neon-linux-androideabi", "thumbv7a-linux-gnueabi"),
            ("armv7r-unknown-none-eabihf", "armv7r-none-eabihf"),
            ("armv8m.main-none-eabi", "thumbv8m.main-none-eabi"),
            ("armeb-unknown-linux-gnueabi", "armebv4t-none-eabi"),
            ("armv7eb-none-eabihf", "armebv7a-linux-gnueabihf"),
            ("armebv7r-none-eabi", "armebv7r-none-eabi"),
            ("armebv7m-none-eabi", "thumbebv7m-none-eabi"),
            ("thumbv8m.base", "thumbv8m.base-none-eabi"),
        ] {
            assert_eq!(spelling.parse::<Target>().unwrap().triple, triple);
        }
        for other in [
            "aarch64-linux-gnu",
            "arm64-none-eabi",
            "thumbv6m-none-eabihf",
            "thumbv6-none-eabihf",
            "armv7-apple-ios",
            "arm",
            "",
        ] {
            assert!(other.parse::<Target>().is_err(), "{other}");
        }
    }
}
