//! The `import` command.

use std::{
    fs::File,
    io::{Write, stderr, stdout},
    path::Path,
    process::ExitCode,
};

use anyhow::Context;
use shopwright_operations::{ImportReport, Importer};

use crate::wiring::Tenant;

/// It fails if a line was skipped, though the others are taken in.
pub(crate) async fn run(tenant: Tenant, path: &Path) -> anyhow::Result<ExitCode> {
    let file = File::open(path).with_context(|| format!("{} cannot be read", path.display()))?;
    let importer = Importer::new(tenant.desk, tenant.storage, shopwright_command::person());
    let ImportReport { added, updated, unchanged, skipped, problems, unknown_keys } =
        importer.import(file).await?;
    problems.iter().try_for_each(|problem| writeln!(stderr(), "skipped {problem}"))?;
    if !unknown_keys.is_empty() {
        writeln!(
            stderr(),
            "ignored the unknown keys: {}",
            Vec::from_iter(unknown_keys).join(", ")
        )?;
    }
    writeln!(
        stdout(),
        "{added} added, {updated} updated, {unchanged} unchanged, {skipped} skipped"
    )?;
    Ok(if skipped == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
