//! Progress on standard error: a bar on a terminal, and a few log lines anywhere else.

use std::sync::{Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};
use shopwright_embeddings::DownloadProgress;

pub(crate) fn bar(label: String, template: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::no_length().with_style(style).with_message(label)
}

pub(crate) fn download() -> impl Fn(DownloadProgress) + Send + Sync {
    let current: Mutex<Option<(ProgressBar, u64)>> = Mutex::new(None);
    move |DownloadProgress { file, done, total }| {
        let mut current = current.lock().unwrap_or_else(PoisonError::into_inner);
        let (bar, logged_tenth) = current.get_or_insert_with(|| {
            (
                bar("downloading the model".into(), "{msg} {wide_bar} {bytes}/{total_bytes} {eta}"),
                u64::MAX,
            )
        });
        bar.set_length(total);
        bar.set_position(done);
        let tenth = done * 10 / total;
        if bar.is_hidden() && std::mem::replace(logged_tenth, tenth) != tenth {
            tracing::info!(
                "downloading the model's {file}: {}% of {} MB",
                tenth * 10,
                total / 1_000_000
            );
        }
        if done >= total {
            bar.finish_and_clear();
            *current = None;
        }
    }
}
