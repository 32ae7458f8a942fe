//! The HTTP server, and the table of its requests.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::bench::Workbench;
use super::guard::{Guard, HEADERS};
use super::lane::{Job, Lane};
use super::{assets, editing, form, reading, studies, views};
use crate::evaluator::Error;
use crate::input::InputError;

/// A draft holds the texts of its history.
const MAX_BODY_BYTES: usize = 8 << 20;
/// So many requests are read and answered at once, beside those of the lanes.
const READERS: usize = 2;

type Shared = Arc<Workbench>;

pub struct Server {
    listener: TcpListener,
    guard: Guard,
}

impl Server {
    pub fn bind(port: u16) -> io::Result<Server> {
        let (listener, mut secret) = (TcpListener::bind((Ipv4Addr::LOCALHOST, port))?, [0; 16]);
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        let token = format!("{:032x}", u128::from_ne_bytes(secret));
        Ok(Server { guard: Guard { port: listener.local_addr()?.port(), token }, listener })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.guard.port, self.guard.token)
    }

    /// It ends only with an error.
    pub fn run(self, workbench: Workbench) -> io::Result<()> {
        let page = assets::page(&self.guard.token);
        let router = Router::new()
            .route("/", get(async move || Html(page)))
            .nest(&format!("/{}", self.guard.token), routes())
            .with_state(Arc::new(workbench))
            .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
            .layer(middleware::from_fn_with_state(self.guard, guarded));
        self.listener.set_nonblocking(true)?;
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(READERS).build()?;
        runtime.block_on(async {
            // Else a small message would wait for the next.
            let unbuffered = |stream: &mut tokio::net::TcpStream| drop(stream.set_nodelay(true));
            let listener =
                axum::serve::ListenerExt::tap_io(tokio::net::TcpListener::from_std(self.listener)?, unbuffered);
            axum::serve(listener, router).await
        })
    }
}

fn routes() -> Router<Shared> {
    Router::new()
        .route("/{name}", get(asset))
        .route("/api/open", answered(|bench, asked| bench.folder.open(asked)))
        .route("/api/disk", answered(|bench, _: Value| bench.folder.disk()))
        .route("/api/keep", answered(|bench, asked| bench.folder.keep(asked)))
        .route("/api/save", answered(|bench, asked| bench.folder.save(asked)))
        .route("/api/examples", answered(|_, _: Value| Ok(assets::examples())))
        .route("/api/form", answered(|_, asked| form::of_system(asked)))
        .route("/api/read", answered(|bench, asked| Ok(reading::read(&bench.folder, asked))))
        .route("/api/edit", answered(|bench, asked| editing::edit(&bench.folder, asked)))
        .route("/api/import", answered(|bench, asked| editing::import(&bench.folder, asked)))
        .route("/api/live", streamed(|bench| &bench.live, views::live))
        .route("/api/matchup", streamed(|bench| &bench.aside, views::matchup))
        .route("/api/export", streamed(|bench| &bench.aside, views::export))
        .route("/api/study", streamed(|bench| &bench.studies, studies::run))
}

async fn guarded(State(guard): State<Guard>, request: Request, next: Next) -> Response {
    let mut response = match guard.refusal(request.uri(), request.headers()) {
        Some(why) => (StatusCode::FORBIDDEN, why).into_response(),
        None => next.run(request).await,
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

async fn asset(Path(name): Path<String>) -> Response {
    assets::file(&name)
        .map(|(kind, text)| ([(header::CONTENT_TYPE, kind)], text))
        .ok_or(StatusCode::NOT_FOUND)
        .into_response()
}

fn parsed<A: DeserializeOwned>(body: &[u8]) -> Result<A, (StatusCode, String)> {
    serde_json::from_slice(body)
        .map_err(|error| (StatusCode::BAD_REQUEST, format!("The request is malformed: {error}")))
}

/// A request with one answer. What the user has got wrong is an answer too.
fn answered<A: DeserializeOwned + 'static>(
    answer: fn(&Workbench, A) -> Result<Value, InputError>,
) -> MethodRouter<Shared> {
    post(async move |State(bench): State<Shared>, body: Bytes| {
        let work = move || {
            let answer = answer(&bench, parsed(&body)?).unwrap_or_else(|error| reading::refusal(&error));
            Ok::<_, (StatusCode, String)>(([(header::CONTENT_TYPE, "application/json")], answer.to_string()))
        };
        tokio::task::spawn_blocking(work).await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR).into_response()
    })
}

/// A request that is answered with a line of JSON for each thing that its job has to tell.
fn streamed<A: DeserializeOwned + Send + 'static>(
    lane: fn(&Workbench) -> &Lane,
    work: fn(&Workbench, &Job, A) -> Result<(), Error>,
) -> MethodRouter<Shared> {
    post(async move |State(bench): State<Shared>, body: Bytes| {
        let start = |asked: A| {
            let shared = Arc::clone(&bench);
            let lines = lane(&bench).start(move |job| {
                if let Err(error) = work(&shared, job, asked)
                    && !error.is_cancelled()
                {
                    job.tell(&reading::refusal(&error.diagnostics()));
                }
            });
            ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines))
        };
        parsed(&body).map(start).into_response()
    })
}
