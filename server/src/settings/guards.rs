use clap::Args;

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Floods and trust")]
pub struct Guards {}
