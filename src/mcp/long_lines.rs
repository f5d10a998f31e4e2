//! Noticing a line past the limit. The SDK answers one that starts like a request, and drops any other in silence.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, ReadBuf};

use super::MESSAGE_LIMIT;

/// Passes `input` on, and reports each line that is too long.
pub(super) struct LongLines<R, F> {
    input: R,
    report: F,
    /// Of the present line, so far.
    length: usize,
}

impl<R, F> LongLines<R, F> {
    pub(super) fn new(input: R, report: F) -> Self {
        Self { input, report, length: 0 }
    }
}

impl<R: AsyncRead + Unpin, F: Fn(String) + Unpin> AsyncRead for LongLines<R, F> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let start = buffer.filled().len();
        ready!(Pin::new(&mut self.input).poll_read(context, buffer))?;
        for piece in buffer.filled()[start..].split_inclusive(|&byte| byte == b'\n') {
            let length = self.length + piece.len();
            if self.length <= MESSAGE_LIMIT && length > MESSAGE_LIMIT {
                (self.report)(format!(
                    "a message is refused: it is longer than the limit of {} MiB",
                    MESSAGE_LIMIT >> 20
                ));
            }
            self.length = if piece.ends_with(b"\n") { 0 } else { length };
        }
        Poll::Ready(Ok(()))
    }
}
