//! Cuts a response body into JSON values, however it is split into chunks.
//!
//! One reader serves server-sent events, NDJSON, and the single document of a server that does not stream. Event
//! names are skipped, since every payload repeats its own.

use serde_json::Value;

use crate::model::{Error, ErrorKind};
use crate::text::display::shorten;
use crate::text::without_bom;

/// Parsed, an event can take forty times its size.
const EVENT_LIMIT: usize = 4 << 20;

#[derive(Debug, PartialEq)]
pub(super) enum Frame {
    Json(Value),
    /// OpenAI's `[DONE]`.
    Done,
}

#[derive(Default)]
pub(super) struct Frames {
    line: Vec<u8>,
    /// The start of a value that spans lines.
    pending: String,
}

impl Frames {
    pub(super) fn push(&mut self, chunk: &[u8]) -> Result<Vec<Frame>, Error> {
        let mut frames = Vec::new();
        for piece in chunk.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
            self.line.extend(piece);
            if self.line.len() + self.pending.len() > EVENT_LIMIT {
                let cause = format!("an event of the reply is larger than the limit of {} MiB", EVENT_LIMIT >> 20);
                return Err(Error::new(ErrorKind::Truncated, cause));
            }
            if matches!(piece.last(), Some(b'\n' | b'\r')) {
                frames.extend(self.end_line());
            }
        }
        Ok(frames)
    }

    /// The value that the body ends with, if it has not been returned yet.
    pub(super) fn finish(&mut self) -> Result<Option<Frame>, Error> {
        let last = self.end_line();
        if self.pending.is_empty() {
            return Ok(last);
        }
        serde_json::from_str(&self.pending).map(|value| Some(Frame::Json(value))).map_err(|error| {
            if error.is_eof() {
                return super::failure::cut_off();
            }
            Error::new(ErrorKind::Protocol, format!("the answer is not the API's: {}", shorten(&self.pending, 120)))
                .with_hint("check the base URL")
        })
    }

    fn end_line(&mut self) -> Option<Frame> {
        let bytes = std::mem::take(&mut self.line);
        let line = String::from_utf8_lossy(&bytes);
        let line = without_bom(&line).trim();
        if line.is_empty() || [":", "event:", "id:", "retry:"].iter().any(|field| line.starts_with(field)) {
            return None;
        }
        let data = line.strip_prefix("data:").map_or(line, str::trim_start);
        if self.pending.is_empty() && data == "[DONE]" {
            return Some(Frame::Done);
        }
        self.pending.push_str(data);
        // A spread-out document is parsed only where it can end, and once it is long only at the body's end.
        let may_be_whole = self.pending.len() == data.len() || data.ends_with('}') && self.pending.len() < 64 << 10;
        let value = may_be_whole.then(|| serde_json::from_str(&self.pending).ok()).flatten()?;
        self.pending.clear();
        Some(Frame::Json(value))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(body: &str) -> Result<Vec<Frame>, Error> {
        let mut frames = Frames::default();
        let mut read: Vec<_> = body.bytes().flat_map(|byte| frames.push(&[byte]).unwrap()).collect();
        read.extend(frames.finish()?);
        Ok(read)
    }

    #[test]
    fn every_framing_gives_the_same_value() {
        for body in [
            "data: {\"a\":\"内\"}\n\n",
            "\u{feff}: hello\r\nevent: x\r\ndata:{\"a\":\"内\"}",
            "data: {\"a\":\ndata: \"内\"}\n\ndata:\n\n",
            "{\"a\":\"内\"}\n",
            "{\n  \"a\": \"内\"\n}",
        ] {
            assert_eq!(read(body).unwrap(), [Frame::Json(json!({"a": "内"}))], "{body}");
        }
    }

    #[test]
    fn damage_is_never_skipped() {
        assert_eq!(read("data: {oops}\n\ndata: [DONE]\n\n").unwrap_err().kind(), ErrorKind::Protocol);
        assert_eq!(read("<html>Sign in</html>").unwrap_err().kind(), ErrorKind::Protocol);
        assert_eq!(read("data: {\"a\":").unwrap_err().kind(), ErrorKind::Connection);
    }
}
