//! The steps of frames and of a video.

use super::{FRAMES, SLOW_RATE, Writer};
use crate::data::{self, Error, number};
use crate::planner::science::call::Call;
use crate::planner::science::figure::{Kind, Motion};

/// A video of so few frames would be over in a moment at the toolkit's 30 a second.
const SHORT_VIDEO: usize = 120;

impl Writer<'_, '_> {
    pub(super) fn moving(&mut self, kind: Kind) -> data::Result<()> {
        if !matches!(kind, Kind::Heatmap | Kind::Contour | Kind::Vector) {
            return Err(Error::new(format_args!(
                "heatmaps, contours and vectors can be animated, and `visualize {kind}` cannot"
            )));
        } else if self.figure.selection.time_mean || self.figure.selection.area_mean {
            return Err(Error::new("a mean is one picture, and cannot be animated"));
        }
        let count = self.cut(self.sources)?.and_then(|cut| Some(cut.written().next()?.layers.len()));
        if count == Some(1) {
            return Err(Error::new(format_args!("{} holds only one such time", self.files[0]))
                .hint("name several files, a folder or a pattern"));
        }
        let mut call = self.selecting(FRAMES);
        call.offer("--mode", (kind != Kind::Heatmap).then(|| kind.to_string()));
        self.bare_if_unplaced(&mut call, kind);
        self.dress(&mut call, kind);
        let folder = self.figure.folder.take().unwrap_or_else(|| self.fresh("-frames"));
        call.set("--output-dir", [&folder]);
        self.push(&call);
        self.steps.dropped.extend(self.figure.picture.take().map(|_| "--output".to_owned()));
        if self.figure.motion == Motion::Video {
            let (mut call, video) =
                (Call::new("visualize compose-video"), self.figure.video.take().unwrap_or_else(|| self.fresh(".mp4")));
            call.set("--frames", [&folder]);
            call.set("--glob", ["frame_*.png"]);
            let slow = count.filter(|count| *count < SHORT_VIDEO).map(|_| number(SLOW_RATE));
            call.offer("--fps", self.figure.style.get("--fps").and_then(|rate| rate.first()).cloned().or(slow));
            call.set("--output", [&video]);
            self.push(&call);
            self.figure.video = Some(video);
        }
        (self.figure.folder, self.figure.subset) = (Some(folder), None);
        Ok(())
    }
}
