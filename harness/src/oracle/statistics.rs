//! What the oracle counts while it judges.

use foldcheck_emu::Profile;
use foldcheck_toolchain::RuleCounts;

/// Its user takes these after each batch.
#[derive(Default)]
pub(crate) struct Statistics {
    /// How often the rules of a compiler's IR passes have fired.
    pub(crate) rules: RuleCounts,
    /// Where executed instructions are counted, if they are.
    pub(crate) profile: Option<Profile>,
}
