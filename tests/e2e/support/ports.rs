//! Ports for servers that must be told theirs, or must come back on the same one.

use std::net::TcpListener;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU16, Ordering};

const BLOCK_SIZE: u16 = 1000;

/// Each test process owns a block of ports, for as long as it listens on the block's first.
/// The blocks are below the ephemeral range, so that no outgoing connection takes a port while its server is down.
static BLOCK: LazyLock<TcpListener> = LazyLock::new(|| {
    let mut first_ports = (20_000..32_000).step_by(BLOCK_SIZE.into());
    first_ports.find_map(listen).expect("too many test processes are running")
});

fn listen(port: u16) -> Option<TcpListener> {
    TcpListener::bind(("127.0.0.1", port)).ok()
}

/// An unused port that no other test is given, in this process or another.
pub fn free_port() -> u16 {
    static TAKEN: AtomicU16 = AtomicU16::new(1);
    loop {
        let offset = TAKEN.fetch_add(1, Ordering::Relaxed);
        assert!(offset < BLOCK_SIZE, "the tests have used up their ports");
        let port = BLOCK.local_addr().unwrap().port() + offset;
        if listen(port).is_some() {
            return port;
        }
    }
}
