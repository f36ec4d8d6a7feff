//! Stands between Shopwright and a store, and loses requests and replies on demand.

use std::sync::{Arc, Mutex};

use axum::{
    Router,
    body::to_bytes,
    extract::Request,
    http::{StatusCode, header::RETRY_AFTER},
    response::{IntoResponse, Response},
};
use tokio::{net::TcpListener, sync::Notify, task::JoinHandle};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    /// The store never sees the write.
    RequestLost,
    /// The store does it, and a gateway error comes back.
    ReplyLost,
    /// The store does it, and nothing ever comes back. The test kills Shopwright meanwhile.
    Silence,
}

#[derive(Default)]
struct State {
    is_down: bool,
    writes: usize,
    /// With the number of the write that it strikes.
    fault: Option<(usize, Fault)>,
}

pub struct Proxy {
    pub url: String,
    state: Arc<Mutex<State>>,
    struck: Arc<Notify>,
    task: JoinHandle<()>,
}

impl Proxy {
    /// `is_write` is given the path and the body of each POST.
    pub async fn to(store: String, is_write: fn(&str) -> bool) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (state, struck) = (Arc::<Mutex<State>>::default(), Arc::new(Notify::new()));
        let (shared, strike, client) = (
            state.clone(),
            struck.clone(),
            reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).build().unwrap(),
        );
        let forward = async move |request: Request| {
            let (head, body) = request.into_parts();
            let body = to_bytes(body, usize::MAX).await.unwrap();
            let counts = head.method == "POST" && is_write(&format!("{} {body:?}", head.uri));
            let (is_down, fault) = {
                let mut state = shared.lock().unwrap();
                state.writes += usize::from(counts);
                let writes = state.writes;
                (
                    state.is_down,
                    state.fault.take_if(|(at, _)| counts && *at == writes).map(|it| it.1),
                )
            };
            let mut reply = (StatusCode::BAD_GATEWAY, "<html>Bad Gateway</html>").into_response();
            if !is_down && fault != Some(Fault::RequestLost) {
                let sent = client.request(head.method, format!("{store}{}", head.uri));
                let answer = sent.headers(head.headers).body(body).send().await.unwrap();
                let status = answer.status();
                let wait =
                    answer.headers().get(RETRY_AFTER).map(|wait| [(RETRY_AFTER, wait.clone())]);
                let bytes = answer.bytes().await.unwrap();
                reply = if fault.is_none() { (status, wait, bytes).into_response() } else { reply };
            }
            if fault.is_some() {
                strike.notify_one();
            }
            if fault == Some(Fault::Silence) {
                std::future::pending::<Response>().await;
            }
            reply
        };
        let serving = axum::serve(listener, Router::new().fallback(forward));
        Self { url, state, struck, task: tokio::spawn(async { serving.await.unwrap() }) }
    }

    pub fn set_down(&self, is_down: bool) {
        self.state.lock().unwrap().is_down = is_down;
    }

    pub fn writes(&self) -> usize {
        self.state.lock().unwrap().writes
    }

    /// Strikes the `step`th write from now, counted from 1.
    pub fn fail(&self, step: usize, fault: Fault) {
        let mut state = self.state.lock().unwrap();
        state.fault = Some((state.writes + step, fault));
    }

    pub async fn struck(&self) {
        self.struck.notified().await;
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.task.abort();
    }
}
