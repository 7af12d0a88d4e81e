//! Who a client is, and how much it may send.

use std::net::IpAddr;

use clap::{Args, value_parser};
use ipnet::IpNet;

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Floods and trust")]
pub struct Guards {
    /// Addresses or ranges of your proxies, with commas between. Only their X-Forwarded-For counts
    #[arg(long, env = "TILEWALL_TRUSTED_PROXY", value_name = "ADDRESS", value_delimiter = ',', value_parser = range)]
    pub trusted_proxy: Vec<IpNet>,
    /// Uploads that one browser may send at once
    #[arg(long, env = "TILEWALL_BROWSER_BURST", value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    pub browser_burst: u32,
    /// Uploads an hour from one browser, after its burst
    #[arg(long, env = "TILEWALL_BROWSER_HOURLY", value_name = "N", default_value_t = 60, value_parser = value_parser!(u32).range(1..))]
    pub browser_hourly: u32,
    /// Uploads that one address (for IPv6, one /64) may send at once
    #[arg(long, env = "TILEWALL_ADDRESS_BURST", value_name = "N", default_value_t = 500, value_parser = value_parser!(u32).range(1..))]
    pub address_burst: u32,
    /// Uploads an hour from one address, after its burst
    #[arg(long, env = "TILEWALL_ADDRESS_HOURLY", value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    pub address_hourly: u32,
}

fn range(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    let range = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    range.map_err(|_| "a proxy is an address or a range, such as 127.0.0.1 or 10.0.0.0/8")
}
