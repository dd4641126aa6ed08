//! An HTTPS client that lets a test choose each byte, and when to send it.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName};
use rustls::{ClientConfig, RootCertStore};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

use super::certificates::Pair;
use super::guard::Guard;

#[derive(Clone)]
pub struct Caller {
    address: SocketAddr,
    name: ServerName<'static>,
    connector: TlsConnector,
}

impl Caller {
    /// Trusts the guard's development CA.
    pub fn of(guard: &Guard) -> Self {
        Self::new(guard.address, "localhost", &std::fs::read(guard.folder().join("certs/ca.crt")).unwrap(), None)
    }

    #[expect(deprecated, reason = "the same provider as the guard's")]
    pub fn new(address: SocketAddr, name: &str, bundle: &[u8], identity: Option<&Pair>) -> Self {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(CertificateDer::pem_slice_iter(bundle).map(Result::unwrap));
        let builder = ClientConfig::builder().with_root_certificates(roots);
        let config = match identity {
            Some(Pair { certificate, key }) => {
                let chain = vec![CertificateDer::from_pem_slice(certificate.as_bytes()).unwrap()];
                builder.with_client_auth_cert(chain, PrivateKeyDer::from_pem_slice(key.as_bytes()).unwrap()).unwrap()
            }
            None => builder.with_no_client_auth(),
        };
        Self { address, name: name.to_owned().try_into().unwrap(), connector: Arc::new(config).into() }
    }

    pub async fn connect(&self) -> io::Result<Connection> {
        let stream = TcpStream::connect(self.address).await?;
        stream.set_nodelay(true)?;
        Ok(Connection(self.connector.connect(self.name.clone(), stream).await?))
    }

    /// One request on a new connection.
    pub async fn post(&self, path: &str, body: &[u8]) -> io::Result<Response> {
        self.connect().await?.post(path, body).await
    }
}

pub struct Connection(TlsStream<TcpStream>);

/// The start of a POST.
pub fn head(path: &str, length: usize) -> String {
    format!("POST {path} HTTP/1.1\r\nHost: guard\r\nContent-Type: application/json\r\nContent-Length: {length}\r\n\r\n")
}

impl Connection {
    pub fn server_certificate(&self) -> Vec<u8> {
        self.0.get_ref().1.peer_certificates().unwrap()[0].to_vec()
    }

    pub async fn send(&mut self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.0.write_all(bytes.as_ref()).await?;
        self.0.flush().await
    }

    pub async fn response(&mut self) -> io::Result<Response> {
        read_response(&mut self.0).await
    }

    /// Like Go's client, this stops sending when an answer comes early.
    pub async fn post(&mut self, path: &str, body: &[u8]) -> io::Result<Response> {
        self.send(head(path, body.len())).await?;
        let (reader, mut writer) = tokio::io::split(&mut self.0);
        let upload = async {
            writer.write_all(body).await.and(writer.flush().await).ok();
            std::future::pending().await
        };
        tokio::select! {
            response = read_response(reader) => response,
            never = upload => never,
        }
    }
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    /// In lower case.
    pub headers: String,
    pub body: String,
}

async fn read_response(stream: impl AsyncRead + Unpin) -> io::Result<Response> {
    let mut reader = BufReader::new(stream);
    let mut headers = String::new();
    while !headers.ends_with("\r\n\r\n") {
        if reader.read_line(&mut headers).await? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    headers.make_ascii_lowercase();
    let length = headers.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap_or("0");
    let mut body = vec![0; length.parse().unwrap()];
    reader.read_exact(&mut body).await?;
    Ok(Response { status: headers[9..12].parse().unwrap(), headers, body: String::from_utf8(body).unwrap() })
}
