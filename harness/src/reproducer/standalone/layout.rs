//! Writes `link.ld`, which gives the tested object pages of its own, so that they can be watched.
//!
//! Everything lies where no device register may, and each section of data has the alignment that
//! it asks for and no more.

use foldcheck_emu::Global;

const TEMPLATE: &str = include_str!("link.ld");
const CONSTANTS: [&str; 6] =
    [".rodata", ".rodata.cst4", ".rodata.cst8", ".rodata.cst16", ".rodata.cst32", ".rodata.str*"];
const VARIABLES: [&str; 3] = [".data", ".bss", "COMMON"];

/// The pattern of the object's sections that go into one section of the program.
struct Section {
    name: String,
    flags: &'static str,
    pattern: String,
}

/// The symbol by which the driver finds a global.
pub(super) fn address_symbol(global: &Global) -> String {
    format!("{}{}", global.symbol, if global.is_thread_local { ".of_thread" } else { "" })
}

pub(super) fn script(globals: &[Global]) -> String {
    // With `-data-sections`, each global has its own.
    let own = |writable: bool, prefixes: &[&str]| -> Vec<String> {
        let globals = globals.iter().filter(|global| global.writable == writable);
        let patterns = globals.map(|global| {
            Vec::from_iter(prefixes.iter().map(|prefix| format!("{prefix}.{}", global.symbol)))
        });
        patterns.map(|patterns| patterns.join(" ")).collect()
    };
    let constants = sections(
        "constants",
        CONSTANTS.map(str::to_owned).into_iter().chain(own(false, &[".rodata"])),
        "INPUT_SECTION_FLAGS(SHF_ALLOC & !SHF_WRITE) ",
    );
    let variables = sections(
        "variables",
        VARIABLES.map(str::to_owned).into_iter().chain(own(true, &[".data", ".bss"])),
        "INPUT_SECTION_FLAGS(SHF_ALLOC & !SHF_TLS) ",
    );
    let row = |Section { name, .. }: &Section| {
        format!(
            "        LONG(ADDR({name})) LONG(0) LONG(ALIGN(SIZEOF({name}), ALIGNOF({name}))) \
             LONG(1) LONG(0)\n"
        )
    };
    let largest = variables.iter().fold("32".to_owned(), |largest, section| {
        format!("MAX({largest}, ALIGNOF({}))", section.name)
    });
    let of_thread = globals.iter().filter(|global| global.is_thread_local && global.writable);
    let addresses =
        of_thread.map(|it| format!("    {} = ABSOLUTE({});\n", address_symbol(it), it.symbol));
    TEMPLATE
        .replace("@THREAD_LOCALS@\n", &String::from_iter(addresses))
        .replace("@CONSTANTS@\n", &placed(&constants, "constants"))
        .replace("@VARIABLES@\n", &placed(&variables, "variables"))
        .replace("@ROWS@\n", &String::from_iter(constants.iter().chain(&variables).map(row)))
        .replace("@LARGEST@", &largest)
}

/// One for each pattern, and one for the others that have these flags.
fn sections(
    segment: &str,
    patterns: impl Iterator<Item = String>,
    others: &'static str,
) -> Vec<Section> {
    let all = patterns.map(|pattern| ("", pattern)).chain([(others, "*".to_owned())]);
    let section =
        |(index, (flags, pattern))| Section { name: format!(".{segment}{index}"), flags, pattern };
    all.enumerate().map(section).collect()
}

fn placed(sections: &[Section], segment: &str) -> String {
    let place = |Section { name, flags, pattern }: &Section| {
        format!(
            "    . = ALIGN(. + 64, MAX(64, 2 * ALIGNOF({name}))) + MAX(32, 2 * ALIGNOF({name})) \
             - ALIGNOF({name});\n    {name} : {{ {flags}*/repro.o({pattern}) }} :{segment}\n"
        )
    };
    sections.iter().map(place).collect()
}
