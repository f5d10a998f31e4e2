//! The steps of one picture, or of one for each file.

use super::{SUBSET, Writer};
use crate::data::cut::{self, Selection};
use crate::data::{self, Contents, Error, Variable, units};
use crate::planner::science::call::Call;
use crate::planner::science::figure::Kind;
use crate::syntax::Word;

impl Writer<'_, '_> {
    pub(super) fn still(&mut self, kind: Kind) -> data::Result<()> {
        let variable = self.variable();
        let selection = &mut self.figure.selection;
        if kind == Kind::Timeseries && variable.is_some_and(Variable::is_field) {
            selection.area_mean = true;
        } else if let Some(variable) = variable.filter(|it| !it.is_field() && kind != Kind::Timeseries) {
            return Err(Error::new(format_args!("{} has no rows and columns, and so makes no map", variable.name)));
        }
        let is_each = self.files.len() > 1 && !self.figure.joins_files();
        if is_each {
            self.share_units()?;
        }
        let sources = if is_each { &self.sources[..self.sources.len().min(1)] } else { self.sources };
        let cut = self.cut(sources)?;
        if let Some(stack) = cut.as_ref().and_then(|cut| cut.written().next()) {
            self.settle_time(kind, stack)?;
        }
        if is_each
            && let Some(other) = self
                .sources
                .iter()
                .find(|it| self.figure.variable(&it.dataset).map(|it| &it.grid) != variable.map(|it| &it.grid))
        {
            return Err(Error::new(format_args!(
                "{} lacks that variable, or has another grid than {}",
                other.name, self.files[0]
            )));
        }

        let selection = &self.figure.selection;
        let is_whole = *selection == Selection { variables: selection.variables.clone(), ..Selection::default() };
        let is_drawable =
            |file: &String| data::is_netcdf(file) || data::has_extension(file, &["npy", "tif", "tiff", "csv"]);
        let obstacle_of = |it: &Variable| {
            let layout = if kind != Kind::Timeseries || it.path.is_some() { it.obstacle() } else { None };
            layout.or_else(|| it.unseen_gaps().map(str::to_owned))
        };
        let obstacle = self.variables().into_iter().find_map(|(_, it)| obstacle_of(it));
        let is_open = !self.sources.is_empty() && variable.is_none();
        let is_direct = is_whole
            && obstacle.is_none()
            && !is_open
            && self.files.iter().all(is_drawable)
            && (is_each || self.files.len() == 1);
        if let Some((obstacle, variable)) = obstacle.zip(variable).filter(|_| is_whole) {
            self.steps
                .notes
                .push(format!("without this step, {} {obstacle}", variable.name).replace(", and would", " and would"));
        }
        let copy = self.plain_table();
        let inputs = match is_direct {
            _ if copy.is_some() => copy.iter().map(|name| Word::path(name)).collect(),
            true if is_each
                && self.figure.sources.iter().any(|it| self.desk.workspace.resolve(&it.text()).is_dir()) =>
            {
                self.files.iter().map(|it| Word::path(it)).collect()
            }
            true => self.figure.sources.clone(),
            false => self.subset(is_each).iter().map(|name| Word::path(name)).collect(),
        };
        if is_direct || copy.is_some() {
            self.figure.subset = copy;
        }
        let mut call = Call::new(&format!("visualize {kind}"));
        call.options.insert(if is_each { "--inputs" } else { "--input" }.to_owned(), inputs);
        self.name_variables(&mut call, kind);
        self.place(&mut call, kind, cut.as_ref());
        self.bare_if_unplaced(&mut call, kind);
        self.dress(&mut call, kind);
        if is_each {
            let folder = self.figure.folder.take().unwrap_or_else(|| self.fresh("-maps"));
            call.set("--output-dir", [&folder]);
            self.steps.dropped.extend(self.figure.picture.take().map(|_| "--output".to_owned()));
            self.figure.folder = Some(folder);
        } else {
            let made = || self.fresh(if kind == Kind::Interactive { ".html" } else { ".png" });
            let inside = |folder: &String| format!("{}/{}", folder.trim_end_matches('/'), made());
            let picture = self.figure.picture.clone().or(self.figure.folder.as_ref().map(inside)).unwrap_or_else(made);
            call.set("--output", [&picture]);
            (self.figure.picture, self.figure.folder) = (Some(picture), None);
        }
        self.push(&call);
        Ok(())
    }

    /// A map shows one time, and a chart needs several.
    fn settle_time(&mut self, kind: Kind, stack: &cut::Stack) -> data::Result<()> {
        let (count, selection) = (stack.layers.len(), &mut self.figure.selection);
        if kind == Kind::Timeseries {
            let is_point = selection.region.is_some_and(|it| it.bounds().west == it.bounds().east);
            if count == 1 && selection.area_mean {
                return Err(Error::new(format_args!("{} has only one time there, which makes no series", stack.name)));
            } else if selection.area_mean && !is_point {
                self.steps.notes.push("the line is the mean over the area".to_owned());
            }
        } else if count > 1 && !selection.time_mean {
            let first = stack.times.first().map_or_else(String::new, |time| format!(", {time}"));
            let matching = selection.time.as_ref().map_or_else(String::new, |time| format!(" in {time}"));
            self.steps.notes.push(format!("{} has {count} times{matching}, and this is the first{first}", stack.name));
            if selection.time.is_some() {
                self.steps.dropped.push("--time".to_owned());
            }
            selection.time = Some(
                stack.times.first().filter(|_| selection.time.is_some()).map_or("first", String::as_str).to_owned(),
            );
        }
        Ok(())
    }

    /// The pictures of several files share one label and one range, so their values must share their units.
    fn share_units(&mut self) -> data::Result<()> {
        let variables = self.variables();
        let Some(&(source, first)) = variables.first() else { return Ok(()) };
        let wanted = self.figure.selection.units.clone();
        let shared = wanted.as_ref().unwrap_or(&first.units);
        let others: Vec<_> = variables.iter().filter(|(_, it)| !units::are_same(&it.units, shared)).collect();
        let would_show = wanted.is_some() || self.figure.has_range() || self.figure.style.contains_key("--colorbar");
        match (others.iter().find(|(_, it)| it.change_to(shared).is_err()), others.first()) {
            (Some((other, its)), _) if would_show && other.name != source.name => {
                let own = if its.units.is_empty() { "no stated units" } else { &its.units };
                let message = format!("{} has {} in {own}, which cannot be changed to {shared}", other.name, its.name);
                return Err(Error::new(message).hint("draw that file on its own"));
            }
            (None, Some((other, its))) if wanted.is_none() => {
                self.figure.selection.units = units::word(shared).map(str::to_owned);
                self.steps.notes.push(format!(
                    "{} is in {}, so all are drawn in {shared}, as {} is",
                    other.name, its.units, source.name
                ));
            }
            _ => {}
        }
        Ok(())
    }

    /// Adds a plain copy of a table that the toolkit cannot read, and gives its name.
    fn plain_table(&mut self) -> Option<String> {
        let [file] = &self.files[..] else { return None };
        let Ok(Contents::Table(table)) = self.desk.workspace.contents(file) else { return None };
        let misnamed = || (!data::has_extension(file, &["csv"])).then(|| "is not named .csv".to_owned());
        self.steps.notes.push(format!("{file} {}", table.obstacle().or_else(misnamed)?));
        // The copy is not there yet for validation to look at.
        let [across, up] = ["--x", "--y"].map(|it| Some(self.figure.style.get(it)?.first()?.as_str()));
        if let Some(obstacle) = data::chart_obstacle(&self.desk.workspace.resolve(file), across, up) {
            self.steps.doubt(format!("{file} {obstacle}"));
        }
        let kept = self.figure.subset.take().filter(|name| data::is_table(name));
        let name = kept.unwrap_or_else(|| self.fresh("-plain.csv"));
        let mut call = Call { positionals: self.figure.sources.clone(), ..Call::new(SUBSET) };
        call.set("--output", [&name]);
        self.push(&call);
        Some(name)
    }
}
