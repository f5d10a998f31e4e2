//! Where a step sends local data, and whether the request named that place.

use super::describe::Call;
use super::grammar::Binding;
use super::{Step, expand};
use crate::manifest::{Kind, Role, formats};

/// Notes on `step` whether it uploads, and the places that `request` does not name.
pub(super) fn note(step: &mut Step, call: &Call<'_, '_>, request: &str) {
    let reading = call.reading;
    // A variable is expanded only if the request names it, and a placeholder is filled by the user.
    let is_users = |at: usize| {
        let word = &call.command.words[at];
        expand::variables(word).next().is_some() || word.placeholders().next().is_some()
    };
    let mut places = Vec::new();
    for binding in reading.bindings.iter().filter(|binding| binding.argument.role == Some(Role::Output)) {
        places.extend(binding.values.iter().filter(|(_, value)| formats::scheme(value).is_some()));
    }
    // As in `curl -H @file`.
    let sends_file = reading.bindings.iter().any(|binding| {
        let mut inputs = binding.argument.prefixes.iter().filter(|(_, role)| **role == Role::Input);
        inputs.any(|(prefix, _)| binding.values.iter().any(|(_, value)| value.starts_with(prefix)))
    });
    for upload in &reading.command().uploads {
        if !upload.with.is_empty() && !reading.uses_any(&upload.with) && !sends_file {
            continue;
        }
        let values = |name| reading.uses(name).flat_map(|binding| &binding.values);
        places.extend(upload.to.iter().flat_map(|name| values(name)));
        places.extend(upload.to_address.iter().flat_map(|name| values(name)).filter(|(_, value)| is_address(value)));
        step.uploads |= upload.to_address.is_empty();
        step.unnamed_places.extend(upload.place.iter().filter(|place| !is_named(place, request)).cloned());
    }
    places.retain(|(_, value)| formats::scheme(value) != Some("file"));
    // An address that is still to be filled in has no scheme.
    let is_for_address = |it: &Binding<'_>| it.argument.role == Some(Role::Output) && it.argument.kind() == Kind::Url;
    step.uploads |= !places.is_empty()
        || reading.bindings.iter().filter(|it| it.values.iter().any(|(at, _)| is_users(*at))).any(is_for_address);
    let hosts = places.iter().filter(|(at, _)| !is_users(*at)).map(|(_, value)| host(value));
    step.unnamed_places.extend(hosts.filter(|host| !is_named(host, request)).map(str::to_owned));
    step.unnamed_places.dedup();
}

fn is_address(value: &str) -> bool {
    value.split('/').next().is_some_and(|start| start.contains(':'))
}

/// The host of a URL or of `user@host:path`, or a bucket's name.
fn host(value: &str) -> &str {
    let rest = value.split_once("://").map_or(value, |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#']).next().unwrap_or(rest);
    let host = authority.rsplit('@').next().unwrap_or(authority);
    host.find(']').map_or_else(|| host.split(':').next().unwrap_or(host), |end| &host[..=end])
}

/// `example.org` does not name `example.org.test` or `my-example.org`.
fn is_named(host: &str, request: &str) -> bool {
    let (host, request) = (host.to_lowercase(), request.to_lowercase());
    let is_in_name = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    request.match_indices(&host).any(|(at, _)| {
        let after = &request[at + host.len()..];
        !request[..at].ends_with(is_in_name) && !after.trim_start_matches('.').starts_with(is_in_name)
    })
}
