//! A mistake, with its source line.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::plain;
use crate::project::Problem;

pub fn diagnostic(problem: &Problem) -> String {
    let file = problem.file.as_ref().map(|file| plain(&file.to_string_lossy()));
    let mut group =
        Group::with_title(Level::ERROR.primary_title(plain(&problem.message)).id(problem.code.to_string()));
    group = match (&file, &problem.excerpt, problem.line) {
        (Some(file), Some((text, span)), Some(line)) => group.element(
            Snippet::source(text)
                .line_start(line)
                .path(file)
                .annotation(AnnotationKind::Primary.span(span.clone())),
        ),
        (Some(file), _, line) => group.element(line.into_iter().fold(Origin::path(file), Origin::line)),
        (None, ..) => {
            let place = problem.definition.iter().map(|name| {
                format!("in `{name}`, which is published but not in this folder {}", problem.path)
            });
            group.elements(place.map(|note| Level::NOTE.message(plain(&note))))
        }
    };
    let help = problem.help.iter().map(|help| Level::HELP.message(plain(help)));
    Renderer::styled().render(&[group.elements(help)]) + "\n"
}
