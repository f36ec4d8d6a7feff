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

use super::rates::network_of;

const MAX_CONNECTIONS: usize = 4_096;
const MAX_CONNECTIONS_PER_ADDRESS: usize = 256;
/// For a request's headers, counted from the end of the request before.
const HEADER_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_HEADER_BYTES: usize = 64 << 10;
/// Longer than a checkout may take, and shorter than service managers wait.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(28);

#[derive(Default)]
struct Counts(Mutex<HashMap<IpAddr, usize>>);

/// One connection's place among those of its address.
struct Place(Arc<Counts>, IpAddr);

impl Place {
    fn take(counts: &Arc<Counts>, address: IpAddr, limit: usize) -> Option<Self> {
        let mut all = counts.0.lock().unwrap_or_else(PoisonError::into_inner);
        let count = all.entry(address).or_default();
        (*count < limit).then(|| {
            *count += 1;
            Self(Arc::clone(counts), address)
        })
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut all = self.0.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(others @ 1..) = all.remove(&self.1).map(|count| count - 1) {
            all.insert(self.1, others);
        }
    }
}

pub(super) async fn serve(
    mut listener: TcpListener,
    router: Router,
    proxies: &[IpNet],
    shutdown: impl Future<Output = ()>,
) {
    let (open, counts, mut shutdown) = (GracefulShutdown::new(), Arc::default(), pin!(shutdown));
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
        let place = (open.count() < MAX_CONNECTIONS)
            .then(|| Place::take(&counts, network_of(address), limit));
        let Some(Some(place)) = place else { continue };
        // Otherwise a reply in two packets waits 40 ms for an acknowledgement.
        let _ = stream.set_nodelay(true);
        let router = TowerToHyperService::new(router.clone());
        let service = service_fn(move |mut request| {
            request.extensions_mut().insert(ConnectInfo(peer));
            router.call(request)
        });
        let connection = open.watch(builder.serve_connection(TokioIo::new(stream), service));
        tokio::spawn(async move {
            let _ = connection.await;
            drop(place);
        });
    }
    drop(listener);
    let _ = tokio::time::timeout(DRAIN_TIMEOUT, open.shutdown()).await;
}
