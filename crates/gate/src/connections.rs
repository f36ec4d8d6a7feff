//! Takes connections, within limits that keep a slow or greedy client from locking others out.

use std::{
    collections::HashMap,
    net::IpAddr,
    pin::pin,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use axum::{Router, extract::ConnectInfo, serve::Listener};
use hyper::{
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulShutdown,
    service::TowerToHyperService,
};
use ipnet::IpNet;
use tokio::net::TcpListener;
use tokio_io_timeout::TimeoutWriter;

use crate::address::network_of;

const MAX_CONNECTIONS: usize = 4_096;
const MAX_CONNECTIONS_PER_ADDRESS: usize = 256;
/// For a request's headers, counted from the end of the request before.
const HEADER_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a client may leave its reply unread.
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_HEADER_BYTES: usize = 64 << 10;
/// Longer than a checkout may take, and shorter than service managers wait.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(28);

#[derive(Default)]
struct Counts(Mutex<HashMap<IpAddr, usize>>);

/// One connection, counted against its address until it is dropped.
struct Slot {
    counts: Arc<Counts>,
    address: IpAddr,
}

impl Slot {
    fn take(counts: &Arc<Counts>, address: IpAddr, limit: usize) -> Option<Self> {
        let mut all = counts.0.lock().unwrap_or_else(PoisonError::into_inner);
        let count = all.entry(address).or_default();
        if *count >= limit {
            return None;
        }
        *count += 1;
        Some(Self { counts: Arc::clone(counts), address })
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut all = self.counts.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(others @ 1..) = all.remove(&self.address).map(|count| count - 1) {
            all.insert(self.address, others);
        }
    }
}

/// Serves `router` until `shutdown` ends, then lets the requests under way finish. `proxies` may
/// hold many connections, since they speak for many.
pub async fn serve(
    mut listener: TcpListener,
    router: Router,
    proxies: &[IpNet],
    shutdown: impl Future<Output = ()>,
) {
    let open = GracefulShutdown::new();
    let counts = Arc::default();
    let mut shutdown = pin!(shutdown);
    let mut builder = http1::Builder::new();
    builder
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIMEOUT)
        .max_buf_size(MAX_HEADER_BYTES);
    loop {
        let (stream, peer) = tokio::select! {
            accepted = Listener::accept(&mut listener) => accepted,
            () = &mut shutdown => break,
        };
        let address = peer.ip().to_canonical();
        let speaks_for_many =
            address.is_loopback() || proxies.iter().any(|it| it.contains(&address));
        let limit = if speaks_for_many { MAX_CONNECTIONS } else { MAX_CONNECTIONS_PER_ADDRESS };
        if open.count() >= MAX_CONNECTIONS {
            continue;
        }
        let Some(slot) = Slot::take(&counts, network_of(address), limit) else { continue };
        // Otherwise a reply in two packets waits 40 ms for an acknowledgement.
        let _ = stream.set_nodelay(true);
        let mut stream = TimeoutWriter::new(stream);
        stream.set_timeout(Some(WRITE_TIMEOUT));
        let router = TowerToHyperService::new(router.clone());
        let service = service_fn(move |mut request| {
            request.extensions_mut().insert(ConnectInfo(peer));
            router.call(request)
        });
        let connection =
            open.watch(builder.serve_connection(TokioIo::new(Box::pin(stream)), service));
        tokio::spawn(async move {
            let _ = connection.await;
            drop(slot);
        });
    }
    drop(listener);
    let _ = tokio::time::timeout(DRAIN_TIMEOUT, open.shutdown()).await;
}
