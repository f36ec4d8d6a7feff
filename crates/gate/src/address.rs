//! Whose address a request counts against.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use axum::http::{HeaderMap, Version};
use ipnet::IpNet;

const PROXY_HEADERS: [&str; 6] =
    ["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];

/// Whether a request shows that a proxy passed it on. Unless it is told otherwise, nginx adds no
/// header, but speaks HTTP/1.0, which no client does.
pub(crate) fn is_forwarded(version: Version, headers: &HeaderMap) -> bool {
    version == Version::HTTP_10 || PROXY_HEADERS.iter().any(|name| headers.contains_key(*name))
}

/// What counts as one address: a subscriber has a whole /64 of IPv6 addresses.
pub fn network_of(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(own) => Ipv6Addr::from_bits(own.to_bits() >> 64 << 64).into(),
    }
}

/// The nearest hop that is not a trusted proxy. Whatever stands before it may be made up.
pub(crate) fn client_address(peer: IpAddr, headers: &HeaderMap, proxies: &[IpNet]) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter().rev();
    let hops = lines.flat_map(|line| line.to_str().unwrap_or_default().rsplit(',').map(str::trim));
    let mut client = peer.to_canonical();
    for hop in hops {
        let hop = hop.parse().or_else(|_| hop.parse().map(|it: SocketAddr| it.ip()));
        match hop {
            Ok(hop) if proxies.iter().any(|proxy| proxy.contains(&client)) => {
                client = hop.to_canonical()
            }
            _ => break,
        }
    }
    client
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_trusted_proxy_is_believed() {
        let proxies = ["10.0.0.0/8".parse().unwrap()];
        let forwarded =
            ("x-forwarded-for".parse().unwrap(), "192.0.2.1, 192.0.2.2, 10.0.0.2".parse().unwrap());
        let client = |peer: &str| {
            client_address(
                peer.parse().unwrap(),
                &HeaderMap::from_iter([forwarded.clone()]),
                &proxies,
            )
        };
        assert_eq!(client("10.0.0.1").to_string(), "192.0.2.2");
        assert_eq!(client("192.0.2.9").to_string(), "192.0.2.9");
    }
}
