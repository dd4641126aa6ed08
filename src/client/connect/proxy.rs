//! Chooses a proxy by the rules of Go, which kubectl follows.

use std::net::IpAddr;

use anyhow::{Context, Result};
use hyper::Uri;

/// A kubeconfig's `proxy-url` is always used. The environment's proxy is not used for loopback or for `NO_PROXY`.
pub(super) fn for_server(server: &Uri, proxy_url: Option<&str>) -> Result<Option<Uri>> {
    let variable = |name: &str| {
        [name.to_uppercase(), name.to_lowercase()].iter().flat_map(std::env::var).find(|it| !it.is_empty())
    };
    let from_environment = || {
        let proxy = variable(&format!("{}_proxy", server.scheme_str()?))?;
        (!is_direct(server, &variable("no_proxy").unwrap_or_default())).then_some(proxy)
    };
    let parse = |proxy: String| {
        let url = if proxy.contains("://") { proxy } else { format!("http://{proxy}") };
        // It may hold a password, so it is not quoted.
        url.parse().context("the proxy's address is not a URL")
    };
    proxy_url.map(str::to_owned).or_else(from_environment).map(parse).transpose()
}

fn is_direct(server: &Uri, no_proxy: &str) -> bool {
    let host = server.host().unwrap_or_default().trim_matches(['[', ']']).to_lowercase();
    let address = host.parse::<IpAddr>().ok();
    let port = format!(":{}", server.port_u16().unwrap_or(if server.scheme_str() == Some("http") { 80 } else { 443 }));
    let matches = |entry: &str| {
        let entry = entry.trim().to_lowercase();
        let name = entry.strip_suffix(&port).unwrap_or(&entry).trim_matches(['[', ']']);
        match (address, name.strip_prefix('*').unwrap_or(name)) {
            _ if entry == "*" => true,
            (Some(address), _) => {
                name.parse() == Ok(address) || name.parse::<ipnet::IpNet>().is_ok_and(|it| it.contains(&address))
            }
            (None, domain) if domain.starts_with('.') => host.ends_with(domain),
            (None, domain) => !domain.is_empty() && (host == domain || host.ends_with(&format!(".{domain}"))),
        }
    };
    host == "localhost" || address.is_some_and(|it| it.is_loopback()) || no_proxy.split(',').any(matches)
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_proxy_is_read_as_go_reads_it() {
        for (server, no_proxy, is_direct) in [
            ("127.0.0.1:6443", "", true),
            ("[::1]", "", true),
            ("10.1.2.3:6443", "a b, 10.0.0.0/8,", true),
            ("10.1.2.3:6443", "10.1.2.3:6443", true),
            ("10.1.2.3:6443", "10.1.2.3:443,11.0.0.0/8,", false),
            ("api.Example.test", "example.test", true),
            ("api.example.test", "*.example.test:443", true),
            ("example.test", ".example.test", false),
            ("myexample.test", "example.test,,", false),
            ("example.test", "other.test,*", true),
        ] {
            assert_eq!(
                super::is_direct(&format!("https://{server}").parse().unwrap(), no_proxy),
                is_direct,
                "{server} {no_proxy}"
            );
        }
    }
}
