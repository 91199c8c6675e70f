use agentic_core::diagnostic::{Code, Path};
use agentic_runtime::Document;

use super::*;

const CLEAN: &str =
    "kind: skill\nname: tone\ndescription: no\ninstructions: |\n  Be brief, é😀.\ntool_ids: [read, read2]\n";

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let expected = json!({"kind": "skill", "name": "tone", "description": "no", "instructions": "Be brief, é😀.\n", "tool_ids": ["read", "read2"]});
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        CLEAN.into(),
        format!("\u{feff}{CLEAN}").into(),
        CLEAN.replace('\n', "\r\n").into(),
        format!("# About tone\n---\n{}...\n", CLEAN.replace("tone", "tone  # its name")).into(),
        CLEAN.replace("kind: skill", "<<: &base {kind: skill}").into(),
        serde_json::to_string_pretty(&expected)
            .unwrap()
            .replace("  ", "\t")
            .replace('😀', r"\ud83d\ude00")
            .into(),
        utf16,
    ] {
        assert_eq!(
            Document::parse(&bytes).unwrap().value(),
            &expected,
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
    let scalars = Document::parse("[on, 01234, 1_000, 2030-01-01, 18446744073709551615, 1e3, ~]").unwrap();
    assert_eq!(scalars.value(), &json!(["on", "01234", "1_000", "2030-01-01", u64::MAX, 1000.0, null]));
}

#[test]
fn an_ambiguous_file_is_refused_with_its_place() {
    for (text, line) in [
        ("a: 1\nb: 2\na: 3\n", 3),
        ("a: 1\n---\nb: 2\n", 3),
        ("a:\n\t- 1\n", 2),
        ("a: 1\nb: !env X\n", 2),
        ("a: .nan\n", 1),
    ] {
        let error = Document::parse(text).unwrap_err();
        assert_eq!(
            (error.code, error.position.map(|(line, _)| line)),
            (if text.ends_with("a: 3\n") { Code::Duplicate } else { Code::Syntax }, Some(line)),
            "{text}: {error}"
        );
    }
    for latin_1_or_unmarked_utf_16 in [&b"name: caf\xe9"[..], b"a\0:\0 \0b\0"] {
        assert!(Document::parse(latin_1_or_unmarked_utf_16).unwrap_err().message.contains("UTF-8"));
    }
}

#[test]
fn a_document_past_a_limit_is_refused() {
    let laughs = (1..12).fold("a0: &a0 [x, x]\n".to_owned(), |text, n| {
        text + &format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(", "))
    });
    let repeated = format!("a: &a {}\nb: [{}]", "x".repeat(500_000), vec!["*a"; 2000].join(", "));
    for text in [
        laughs,
        repeated,
        format!("a: &a [{}]\nb: [{}]", ["x"; 1000].join(", "), ["*a"; 263].join(", ")),
        "[".repeat(65) + &"]".repeat(65),
        "[".repeat(500_000),
        "- ".repeat(500_000),
        "#".repeat((1 << 20) + 1),
    ] {
        let error = Document::parse(&text).unwrap_err();
        assert_eq!(error.code, Code::LimitExceeded, "{}: {error}", &text[..40]);
    }
    Document::parse("[".repeat(64) + &"]".repeat(64)).unwrap();
    Document::parse("#".repeat(1 << 20)).unwrap();
    for deep in ["[".repeat(65) + &"]".repeat(65), "- ".repeat(65)] {
        assert_eq!(Document::parse(deep).unwrap_err().message, "the document nests more than 64 deep");
    }
}

#[test]
fn a_path_leads_back_to_its_text() {
    let document =
        Document::parse("\u{feff}é: [1, {tool: lokup}]\r\nbase: &b {x: 1}\r\nother:\r\n  inptu: {a: 1}\r\n")
            .unwrap();
    let text = |code, path: Path| &document.text()[document.locate(code, path.segments()).unwrap()];
    assert_eq!(text(Code::UnknownTool, Path::ROOT.key("é").index(1).key("tool")), "lokup");
    assert_eq!(text(Code::UnknownKey, Path::ROOT.key("other").key("inptu")), "inptu");
    assert_eq!(text(Code::MissingKey, Path::ROOT.key("other").key("absent")), "other");
}
