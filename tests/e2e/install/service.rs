//! Stands in for kube-proxy: forwards a Service's address to its endpoints in turn.

use std::net::SocketAddr;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinHandle;

pub struct ServiceProxy {
    address: SocketAddr,
    endpoints: watch::Sender<Vec<SocketAddr>>,
    listening: Option<JoinHandle<()>>,
}

impl ServiceProxy {
    pub fn new(address: SocketAddr) -> Self {
        assert!(address.ip().is_loopback());
        Self { address, endpoints: watch::Sender::default(), listening: None }
    }

    /// Open connections stay where they are. With no endpoints, new ones are refused.
    pub async fn route_to(&mut self, endpoints: Vec<SocketAddr>) {
        if !endpoints.is_empty() {
            self.endpoints.send_replace(endpoints);
            if self.listening.is_none() {
                let listener = TcpListener::bind(self.address).await.unwrap();
                self.listening = Some(tokio::spawn(forward(listener, self.endpoints.subscribe())));
            }
        } else if let Some(listening) = self.listening.take() {
            listening.abort();
            listening.await.ok();
        }
    }
}

async fn forward(listener: TcpListener, endpoints: watch::Receiver<Vec<SocketAddr>>) {
    for turn in 0.. {
        let (mut caller, _) = listener.accept().await.unwrap();
        let endpoints = endpoints.borrow().clone();
        tokio::spawn(async move {
            let mut pod = TcpStream::connect(endpoints[turn % endpoints.len()]).await?;
            caller.set_nodelay(true).and(pod.set_nodelay(true))?;
            tokio::io::copy_bidirectional(&mut caller, &mut pod).await
        });
    }
}
