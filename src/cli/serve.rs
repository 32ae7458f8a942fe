//! `serve`.

use std::path::PathBuf;

use clap::Args;

use super::options::Machine;
use super::{Failure, naming, output};
use crate::workbench::{Folder, Server, Workbench};

#[derive(Args)]
#[command(after_help = "Examples:\n  duelsim serve\n  duelsim serve scenarios/styles.toml")]
pub struct Serve {
    /// The scenario. With none, you start from an example and save it in this folder
    file: Option<PathBuf>,
    /// The port to listen on; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 0)]
    port: u16,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    machine: Machine,
}

impl Serve {
    pub fn execute(&self) -> Result<(), Failure> {
        let folder = Folder::of(self.file.as_deref())?;
        let workbench = Workbench::new(folder, self.machine.threads(), self.machine.memory, naming::shell_line);
        let workbench = workbench.map_err(|error| {
            Failure::other(format!("cannot start the threads: {error}; ask for fewer with `--threads`"))
        })?;
        let server = Server::bind(self.port).map_err(|error| {
            Failure::other(format!("cannot listen on port {}: {error}; `--port 0` takes any that is free", self.port))
        })?;
        let address = server.address();
        output::print(&format!("{address}\n"))?;
        output::note("The workbench is at that address. Press Ctrl-C to stop it; unsaved edits are kept.");
        if !self.no_open && open::that_detached(&address).is_err() {
            output::note("No browser could be started, so open the address yourself.");
        }
        server.run(workbench).map_err(|error| Failure::other(format!("the workbench has stopped: {error}")))
    }
}
