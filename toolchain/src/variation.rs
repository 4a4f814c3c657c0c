//! The options that a campaign may draw for a compiler. Each changes how code is generated, and
//! neither what it means nor what runs it.

use foldcheck_arch::{Architecture, InstructionSet, Target};
use foldcheck_ir::Rng;

use crate::spec::{Words, flag_name};

/// Options of which a draw takes at most one.
#[derive(Debug)]
pub(crate) struct Group {
    /// One draw in this many takes one.
    rarity: usize,
    applies: fn(Target) -> bool,
    /// With `|` between them. One may have several words.
    options: &'static str,
}

macro_rules! groups {
    ($($rarity:literal $applies:ident $options:literal;)*) => {
        &[$(Group { rarity: $rarity, applies: $applies, options: $options }),*]
    };
}

fn any(_: Target) -> bool {
    true
}

fn thumb2(target: Target) -> bool {
    target.instruction_set == InstructionSet::Thumb && !target.is_thumb1()
}

fn application(target: Target) -> bool {
    target.architecture.includes(Architecture::V7r)
}

fn microcontroller(target: Target) -> bool {
    target.architecture.includes(Architecture::V7m)
}

/// Code that may not load literals cannot be moved.
fn movable(target: Target) -> bool {
    !target.is_execute_only
}

pub(crate) const LLC: &[Group] = groups! {
    1 any "-O1|-O2|-O3";
    3 movable "-relocation-model=pic|-relocation-model=ropi|-relocation-model=rwpi|-relocation-model=ropi-rwpi";
    4 any "-fast-isel|-fast-isel|-global-isel -global-isel-abort=0";
    3 any "-frame-pointer=all|-frame-pointer=non-leaf";
    6 any "-regalloc=basic";
    5 any "-pre-RA-sched=source|-pre-RA-sched=list-burr|-pre-RA-sched=list-hybrid";
    5 any "-enable-misched|-post-RA-scheduler";
    5 any "-enable-machine-outliner";
    8 any "-enable-ipra";
    8 any "-enable-shrink-wrap|-enable-shrink-wrap=false";
    8 any "-function-sections -data-sections";
    4 any "-mattr=+reserve-r9|-mattr=+slowfpvmlx|-mattr=+slow-fp-brcc|-mattr=+avoid-partial-cpsr|-mattr=+prefer-vmovsr|-mattr=+use-misched";
    5 thumb2 "-arm-restrict-it";
};

pub(crate) const CLANG: &[Group] = groups! {
    1 any "-O1|-O2|-O3|-Os|-Oz";
    3 movable "-fPIC|-fPIE|-fno-pic";
    3 any "-fomit-frame-pointer|-fno-omit-frame-pointer";
    12 any "-fglobal-isel";
    4 any "-funroll-loops|-fno-unroll-loops";
    4 any "-fvectorize -fslp-vectorize|-fno-vectorize|-fno-slp-vectorize";
    6 any "-fno-inline";
    6 any "-fstack-protector-strong|-fstack-protector-all";
    8 any "-ffunction-sections -fdata-sections";
    8 any "-ffixed-r9";
    5 thumb2 "-mrestrict-it";
};

pub(crate) const GCC: &[Group] = groups! {
    1 any "-O1|-O2|-O3|-Os|-Og";
    4 movable "-fPIC|-fPIE|-fno-pic";
    4 any "-fomit-frame-pointer|-fno-omit-frame-pointer";
    3 application "-mtune=cortex-a5|-mtune=cortex-a7|-mtune=cortex-a8|-mtune=cortex-a15|-mtune=cortex-a57";
    3 microcontroller "-mtune=cortex-m3|-mtune=cortex-m7";
    4 any "-funroll-loops|-funroll-all-loops|-fpeel-loops|-fsplit-loops -funswitch-loops";
    3 any "-ftree-vectorize|-ftree-vectorize -fvect-cost-model=unlimited|-fno-tree-vectorize";
    4 any "-fno-schedule-insns|-fschedule-insns -fschedule-insns2|-fmodulo-sched";
    4 any "-frename-registers|-fweb|-ftracer|-fipa-pta|-fgcse-las";
    3 any "-fno-tree-ter|-fno-tree-forwprop|-fno-tree-ccp|-fno-tree-fre|-fno-tree-dominator-opts|-fno-if-conversion";
    6 any "-fno-inline";
    6 any "-fstack-protector-strong|-fstack-protector-all";
    8 any "-ffunction-sections -fdata-sections|-mlong-calls";
};

/// The groups that a command's own flags leave open.
#[derive(Debug, Default)]
pub struct Variations {
    groups: Vec<Option<&'static Group>>,
    /// The command's own words, which a draw does not repeat.
    given: Vec<String>,
}

/// The same for `-fx` and `-fno-x`.
fn switch_name(word: &str) -> Option<String> {
    flag_name(word).map(|name| name.replacen("no-", "", 1).to_lowercase())
}

impl Group {
    fn words(&self) -> impl Iterator<Item = &'static str> {
        self.options.split(['|', ' '])
    }

    /// The level is drawn even though a SPEC has one, unless that is `-O0`.
    fn is_chosen_by(&self, words: &Words) -> bool {
        if self.options.starts_with("-O") {
            return words.has_flag("O0");
        }
        self.words().any(|own| words[1..].iter().any(|word| switch_name(word) == switch_name(own)))
    }
}

impl Variations {
    pub(crate) fn new(groups: &'static [Group], words: &Words, target: Target) -> Self {
        let is_open = |group: &&Group| (group.applies)(target) && !group.is_chosen_by(words);
        Self {
            groups: groups.iter().map(|it| Some(it).filter(is_open)).collect(),
            given: words.to_vec(),
        }
    }

    /// Whether there is nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.groups.iter().all(Option::is_none)
    }

    /// Some options. Two releases of a tool get the same ones from one seed.
    pub fn draw(&self, seed: u64) -> Vec<String> {
        let draw = |(number, group): (u64, &Option<&Group>)| {
            let (group, mut rng) = ((*group)?, Rng::stream(seed, number));
            let option = rng.pick(&Vec::from_iter(group.options.split('|')))?.to_string();
            rng.one_in(group.rarity).then_some(option)
        };
        (0..).zip(&self.groups).filter_map(draw).filter(|it| !self.given.contains(it)).collect()
    }

    /// Whether a draw can take this option.
    pub fn offers(&self, option: &str) -> bool {
        self.groups.iter().flatten().any(|group| group.options.split('|').any(|it| it == option))
    }

    /// Whether each word of a text is one that some draw can give.
    pub fn could_give(text: &str) -> bool {
        let all = || [LLC, CLANG, GCC].into_iter().flatten().flat_map(Group::words);
        text.split(' ').all(|word| all().any(|known| known == word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_choice_stands_but_for_the_level() {
        let drawn = |flags: &[&str]| {
            let words = Words::new("gcc", flags.iter().map(|&it| it.to_owned()));
            let variations = Variations::new(GCC, &words, Target::ARMV7A);
            Vec::from_iter((0..200).flat_map(|seed| variations.draw(seed))).join(" ")
        };
        let (free, chosen) =
            (drawn(&["-O2"]), drawn(&["-O2", "-fno-unroll-loops", "-fpic", "-mtune=x"]));
        for part in ["unroll", "PIE", "-mtune"] {
            assert!(free.contains(part) && !chosen.contains(part), "{part}");
        }
        assert!(chosen.contains("-Os") && !drawn(&["-O0"]).contains("-O"));
        assert!(Variations::could_give(&free) && !Variations::could_give("-O2 -fplugin=x"));
    }
}
