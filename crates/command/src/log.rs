//! The log, on standard error: standard output belongs to the protocol.

use std::{
    io::{self, BufWriter, IsTerminal, Stderr, Write},
    time::Duration,
};

use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::EnvFilter;

const DEFAULT_FILTER: &str = "error,shopwright=info";
/// Beyond this many, lines are dropped: a reader that has stalled must not stall the server.
const LINES_WAITING: usize = 16_384;

/// Lines gather for this long after a write, since waking the log's thread for each one costs a
/// tenth of a call.
const BATCH_TIME: Duration = Duration::from_millis(10);

struct Batched(BufWriter<Stderr>);

impl Write for Batched {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()?;
        std::thread::sleep(BATCH_TIME);
        Ok(())
    }
}

/// The lines that still wait are written when the guard is dropped.
pub(crate) fn start(as_json: bool) -> WorkerGuard {
    let (writer, guard) = NonBlockingBuilder::default()
        .buffered_lines_limit(LINES_WAITING)
        .finish(Batched(BufWriter::new(io::stderr())));
    let log = tracing_subscriber::fmt()
        .with_env_filter(
            EnvFilter::try_from_default_env().unwrap_or_else(|_| DEFAULT_FILTER.into()),
        )
        .with_writer(writer)
        .with_target(false);
    if as_json {
        log.json().flatten_event(true).with_current_span(false).with_span_list(false).init();
    } else {
        log.with_ansi(std::io::stderr().is_terminal()).init();
    }
    guard
}
