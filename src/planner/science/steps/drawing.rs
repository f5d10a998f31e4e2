//! The options of a command that draws: its variables, its place on the globe and its look.

use super::{FRAMES, Writer};
use crate::data::cut::{self, Cut, Selection};
use crate::data::toolkit::{DATE_LINE, Placement, UNPLACED, arrow_density};
use crate::data::{self, number};
use crate::planner::science::call::Call;
use crate::planner::science::figure::{Kind, Motion};

impl Writer<'_, '_> {
    pub(super) fn name_variables(&mut self, call: &mut Call, kind: Kind) {
        let Selection { variables, speed, .. } = &self.figure.selection;
        match (&variables[..], kind) {
            _ if self.files.iter().all(|file| data::is_table(file)) => {
                for option in ["--x", "--y"] {
                    match self.figure.style.get(option) {
                        Some(column) => call.set(option, column),
                        None => call.ask(option),
                    }
                }
            }
            _ if *speed => call.set("--var", [cut::SPEED]),
            ([east, north], Kind::Vector) => {
                [("--uvar", east), ("--vvar", north)].iter().for_each(|(it, name)| call.set(it, [name]))
            }
            (_, Kind::Vector) => ["--uvar", "--vvar"].iter().for_each(|option| call.ask(option)),
            ([name, ..], _) => call.set("--var", [name]),
            ([], _) if self.files.iter().any(|file| data::has_extension(file, &["npy", "tif", "tiff"])) => {}
            ([], _) => call.ask("--var"),
        }
    }

    pub(super) fn place(&mut self, call: &mut Call, kind: Kind, cut: Option<&Cut>) {
        if kind == Kind::Timeseries {
            return;
        }
        let Some(window) = cut.and_then(|cut| cut.window.as_ref()) else {
            // With no grid to go by, the subset is taken to fill its box.
            return self
                .figure
                .selection
                .region
                .iter()
                .for_each(|region| call.set("--extent", region.bounds().words()));
        };
        let placement = Placement::of(window, !matches!(kind, Kind::Contour | Kind::Vector));
        placement.extent.iter().for_each(|extent| call.set("--extent", extent.words()));
        if placement.is_shifted {
            ["--no-coastline", "--no-borders"]
                .iter()
                .for_each(|option| call.switch(option, matches!(kind, Kind::Heatmap | Kind::Contour | Kind::Vector)));
            self.steps.notes.push(DATE_LINE.to_owned());
        }
        if kind == Kind::Vector && !self.figure.style.contains_key("--streamlines") {
            call.set("--density", [arrow_density(window).to_string()]);
        }
    }

    /// The toolkit takes an array with no stated edges for the globe, and would draw the world's coasts over it.
    pub(super) fn bare_if_unplaced(&mut self, call: &mut Call, kind: Kind) {
        let is_unplaced = self.variable().is_some_and(|it| it.is_field() && it.grid.is_none());
        if is_unplaced && kind != Kind::Timeseries && !self.figure.style.contains_key("--extent") {
            for option in ["--no-coastline", "--no-borders"] {
                call.switch(option, matches!(kind, Kind::Heatmap | Kind::Contour | Kind::Vector));
            }
            self.steps.doubt(UNPLACED);
        }
    }

    /// Adds the style, by another way where the command lacks the option for it.
    pub(super) fn dress(&mut self, call: &mut Call, kind: Kind) {
        let Some(command) = self.desk.manifest.command(&call.path) else { return };
        let (mut style, has) = (self.figure.style.clone(), |option: &str| command.argument(option).is_some());
        let is_labelled =
            call.path != FRAMES && (style.contains_key("--colorbar") && has("--colorbar") || kind == Kind::Timeseries);
        // Where the files describe the variable differently, only its name is true of them all.
        if let (Some(first), true) = (self.variable(), is_labelled && call.has("--inputs"))
            && self.variables().iter().any(|(_, it)| it.title() != first.title())
        {
            style.entry("--label".to_owned()).or_insert(vec![first.name.clone()]);
        }
        for (option, value) in
            self.variable().filter(|_| is_labelled).map(|it| self.figure.labels(it)).unwrap_or_default()
        {
            style.entry(option.to_owned()).or_insert(vec![value]);
        }
        if !has("--title")
            && has("--timestamp")
            && !style.contains_key("--timestamp")
            && let Some(title) = style.shift_remove("--title")
        {
            style.extend([
                ("--timestamp".to_owned(), title),
                ("--timestamp-loc".to_owned(), vec!["upper_left".to_owned()]),
            ]);
            self.steps
                .notes
                .push("the toolkit's maps have no title, so the text stands in the top left corner".to_owned());
        }
        let limit = |option: &str| style.get(option)?.first()?.parse::<f64>().ok();
        if let (Some((low, high)), false, true) = (limit("--vmin").zip(limit("--vmax")), has("--vmin"), has("--levels"))
        {
            let count = limit("--levels").unwrap_or(10.0).clamp(1.0, 100.0);
            let levels: Vec<_> =
                (0..=count as u32).map(|at| number(low + (high - low) * f64::from(at) / count)).collect();
            style.retain(|option, _| option != "--vmin" && option != "--vmax");
            style.insert("--levels".to_owned(), vec![levels.join(",")]);
        }
        // One command draws every kind of frame, and takes for each only what the toolkit's own command does.
        let own = self.desk.manifest.command(&format!("visualize {kind}"));
        let is_shared = |option: &str| kind != Kind::Vector && ["--title", "--vmin", "--vmax"].contains(&option);
        let suits = |option: &str| {
            call.path != FRAMES
                || option != "--units" && (is_shared(option) || own.is_some_and(|it| it.argument(option).is_some()))
        };
        let (kept, dropped): (Vec<_>, Vec<_>) = style.into_iter().partition(|(option, _)| has(option) && suits(option));
        kept.iter().for_each(|(option, values)| call.set(option, values));
        let is_for_video = |option: &String| option == "--fps" && self.figure.motion == Motion::Video;
        self.steps.dropped.extend(dropped.into_iter().map(|(option, _)| option).filter(|option| !is_for_video(option)));
    }
}
