//! The `call` command.

use std::{io::Write, process::ExitCode};

use anyhow::Context;
use clap::Args;
use serde_json::{Map, Value};
use shopwright_domain::TenantId;
use shopwright_mcp_transport::{Caller, Toolbox};

/// One tool call.
#[derive(Args)]
pub struct Call {
    /// The tool's name
    tool: String,
    /// Its arguments, as one JSON object
    #[arg(value_name = "JSON", default_value = "{}", value_parser = object)]
    arguments: Map<String, Value>,
}

fn object(json: &str) -> Result<Map<String, Value>, String> {
    serde_json::from_str(json).map_err(|error| {
        format!(r#"it must be one JSON object, such as '{{"query": "tent"}}': {error}"#)
    })
}

impl Call {
    /// Prints the reply. A tool's error is printed likewise, and is a failure.
    pub async fn run(self, toolbox: &Toolbox) -> anyhow::Result<ExitCode> {
        let caller = Caller::local(crate::person());
        let (reply, code) = match toolbox.call(&self.tool, caller, self.arguments).await? {
            Ok(reply) => (reply.body, ExitCode::SUCCESS),
            Err(error) => (error.to_json(), ExitCode::FAILURE),
        };
        writeln!(std::io::stdout(), "{reply:#}")?;
        Ok(code)
    }
}

/// The tenant of stdio and of commands: the `named` one, or else the only or the default one.
pub fn choose_tenant(tenants: &[TenantId], named: Option<&TenantId>) -> anyhow::Result<TenantId> {
    let fits = |tenant: &&TenantId| match named {
        Some(name) => tenant.public_name() == *name,
        None => tenants.len() == 1 || **tenant == TenantId::default(),
    };
    tenants.iter().find(fits).cloned().with_context(|| {
        let names = Vec::from_iter(tenants.iter().map(|it| it.public_name().to_string()));
        format!("pass --tenant with one of: {}", names.join(", "))
    })
}
