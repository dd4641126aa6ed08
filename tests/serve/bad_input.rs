//! Bad requests get a clear answer, and the process keeps serving.

use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::reviews::{ask, is_denied, ready, review, stale, stale_of_size};
use crate::support::guard::Guard;
use crate::support::https::{Caller, head};

const LIMIT: usize = 8 << 20;
const REFUSED: &str = "status_guard_requests_refused_total";

#[tokio::test]
async fn what_is_not_a_review_gets_400() {
    let guard = Guard::start(&["--mode=enforce"]).await;
    let caller = Caller::of(&guard);
    let (cut_short, deep) = (&stale("Widget").to_string()[..100], "[".repeat(100_000));
    let bodies: [&[u8]; 7] = [b"", b"{}", b"[]", b"null", b"\xff\xfe{", cut_short.as_bytes(), deep.as_bytes()];
    for body in bodies {
        let response = caller.post("/mutate", body).await.unwrap();
        assert_eq!(response.status, 400, "{response:?}");
        assert!(response.body.contains("AdmissionReview"), "{response:?}");
    }
    assert_eq!(guard.metrics().await.sum(REFUSED, &[("reason", "not_a_review")]), 7);
    assert!(is_denied(&caller, &stale("Widget")).await);
}

#[tokio::test]
async fn other_paths_methods_and_protocols_are_turned_away() {
    let guard = Guard::start(&["--mode=enforce"]).await;
    let caller = Caller::of(&guard);
    let huge_header = format!("POST /mutate HTTP/1.1\r\nX: {}\r\n\r\n", "x".repeat(100_000));
    for (request, status) in [
        ("GET /mutate HTTP/1.1\r\n\r\n", 405),
        ("GET /metrics HTTP/1.1\r\n\r\n", 404),
        ("hello there\r\n\r\n", 400),
        ("POST /mutate HTTP/1.1\r\nContent-Length: -1\r\n\r\n", 400),
        (&huge_header, 431),
    ] {
        let mut connection = caller.connect().await.unwrap();
        connection.send(request).await.unwrap();
        assert_eq!(connection.response().await.unwrap().status, status, "{request:.40}");
    }

    let mut plain = TcpStream::connect(guard.address).await.unwrap();
    plain.write_all(b"GET / HTTP/1.1\r\n\r\n").await.unwrap();
    plain.read_to_end(&mut Vec::new()).await.ok();
    guard.metric_reaches(REFUSED, &[("reason", "handshake")], 1).await;
    assert!(is_denied(&caller, &stale("Widget")).await);
}

#[tokio::test]
async fn eight_mebibytes_are_judged_and_a_byte_more_gets_413_unread() {
    let guard = Guard::start(&["--mode=enforce"]).await;
    let caller = Caller::of(&guard);
    assert!(caller.post("/mutate", &stale_of_size(LIMIT)).await.unwrap().body.contains("stale-condition"));

    let mut announced = caller.connect().await.unwrap();
    announced.send(head("/mutate", LIMIT + 1)).await.unwrap();
    let response = announced.response().await.unwrap();
    assert_eq!((response.status, response.body.as_str()), (413, "a review may be at most 8 MiB\n"));

    let mut endless = caller.connect().await.unwrap();
    endless
        .send(format!("POST /mutate HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n{:x}\r\n", LIMIT * 2))
        .await
        .unwrap();
    endless.send(vec![b' '; LIMIT + 1]).await.unwrap();
    assert_eq!(endless.response().await.unwrap().status, 413);
    assert_eq!(guard.metrics().await.sum(REFUSED, &[("reason", "too_large")]), 2);
}

#[tokio::test]
async fn a_chunked_review_is_judged() {
    let guard = Guard::start(&["--mode=enforce"]).await;
    let mut connection = Caller::of(&guard).connect().await.unwrap();
    connection.send("POST /mutate HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n").await.unwrap();
    for chunk in stale_of_size(200_000).chunks(30_000).chain([&b""[..]]) {
        connection.send([format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat()).await.unwrap();
    }
    assert!(connection.response().await.unwrap().body.contains("stale-condition"));
}

#[tokio::test]
async fn a_status_nested_too_deep_is_allowed_and_the_log_says_why() {
    let guard = Guard::start(&["--mode=enforce"]).await;
    let mut status = ready(2, 1, "True");
    status["tree"] = (0..200).fold(json!(1), |inner, _| json!([inner]));
    assert_eq!(ask(&Caller::of(&guard), "/mutate", &review("Widget", &status)).await["allowed"], true);
    guard.logged("deep").await;
}
