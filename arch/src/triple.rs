//! Reads a triple as LLVM, clang or rustc spells it.

use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use target_lexicon::{ArmArchitecture, Environment, Triple};

use crate::{Architecture, FloatAbi, InstructionSet, Target};

/// A triple that is not in the table of targets.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the target `{0}` is not one of {list}", list = known_triples())]
pub struct UnknownTarget(String);

fn known_triples() -> String {
    Target::ALL.iter().map(|target| target.triple).collect::<Vec<_>>().join(", ")
}

/// Spellings that `target_lexicon` lacks, each with one that it has.
const SPELLINGS: [(&str, &str); 6] = [
    ("armv5e-", "armv5te-"),
    ("thumbv7-", "thumbv7a-"),
    ("armv7em-", "thumbv7em-"),
    ("-unknown-none-", "-none-"),
    ("thumbv7neon", "thumbv7a"),
    ("armv7l-", "armv7-"),
];

fn architecture(name: ArmArchitecture) -> Option<(Architecture, InstructionSet)> {
    use ArmArchitecture as Name;
    use InstructionSet::{Arm, Thumb};
    Some(match name {
        Name::Armv5te => (Architecture::V5te, Arm),
        Name::Armv7 | Name::Armv7a => (Architecture::V7a, Arm),
        Name::Thumbv7a => (Architecture::V7a, Thumb),
        Name::Armv8 | Name::Armv8a => (Architecture::V8a, Arm),
        Name::Thumbv6m | Name::Armv6m => (Architecture::V6m, Thumb),
        Name::Thumbv7m | Name::Armv7m => (Architecture::V7m, Thumb),
        Name::Thumbv7em => (Architecture::V7em, Thumb),
        _ => return None,
    })
}

fn find(text: &str) -> Option<Target> {
    let text = SPELLINGS.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    let triple = Triple::from_str(&text).ok()?;
    let target_lexicon::Architecture::Arm(name) = triple.architecture else { return None };
    let wanted = architecture(name)?;
    let float_abi = match triple.environment {
        Environment::Eabihf | Environment::Gnueabihf | Environment::Musleabihf => {
            Some(FloatAbi::Hard)
        }
        Environment::Eabi | Environment::Gnueabi | Environment::Musleabi => Some(FloatAbi::Soft),
        _ if !text.contains('-') => None,
        _ => return None,
    };
    Target::ALL.iter().copied().find(|target| {
        (target.architecture, target.instruction_set) == wanted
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
        for &target in Target::ALL {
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
        for other in [
            "aarch64-linux-gnu",
            "armv7a-linux-gnueabi",
            "thumbv7em-none-eabi",
            "armv7-apple-ios",
            "",
        ] {
            assert!(other.parse::<Target>().is_err(), "{other}");
        }
    }
}
