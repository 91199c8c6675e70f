//! The manual's page of invariants names only what exists.

use walkdir::WalkDir;

#[test]
fn every_promise_in_the_catalogue_names_properties_that_exist() {
    let files = WalkDir::new(env!("CARGO_MANIFEST_DIR")).into_iter().map(|entry| entry.unwrap().into_path());
    let sources = files.filter(|path| path.extension().is_some_and(|it| it == "rs"));
    let source: String = sources.map(|path| std::fs::read_to_string(path).unwrap()).collect();

    let tables =
        include_str!("../../../docs/invariants.md").split("| Promise | Pinned by |\n| --- | --- |\n").skip(1);
    let rows =
        Vec::from_iter(tables.flat_map(|table| table.lines().take_while(|line| line.starts_with('|'))));
    assert!(!rows.is_empty());
    for row in rows {
        let (_, pinned_by) = row.trim_end_matches(" |").rsplit_once(" | ").unwrap();
        for name in pinned_by.split(", ").map(|name| name.trim_matches('`')) {
            assert!(source.contains(&format!("fn {name}(")), "there is no property `{name}`");
        }
    }
}
