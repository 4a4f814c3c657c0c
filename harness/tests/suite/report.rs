//! `foldcheck report`, on results whose every name tries to be markup.

use std::process::Command;

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::common::{Sandbox, finish};

const HOSTILE: &str =
    "\"'></pre></title><img src=x><script>alert(1)</script>&amp; ]]> \\| ``` [a](b) *c*";
const CONTROLS: &str = "\0\x08\x1b[31m\u{ffff}\u{202e}\r\n\n```\n# heading\n<img src=x>";
const TARGET: &str = "armv7a-linux-gnueabihf";

fn hostile(name: &str) -> String {
    format!("{name}{HOSTILE}")
}

/// Findings of one blame are one bug.
fn finding(id: &str, blame: &str) -> Value {
    let build = |name: &str, judgement: &str, register: &str| {
        let assembly = format!("f:\n   0:  mov r0, {register}\n   4:  bl {}\n", hostile("callee"));
        json!({"spec": hostile(name), "judgement": judgement, "assembly": assembly})
    };
    json!({
        "format": 1, "id": id, "kind": "wrong-value", "subject": hostile("subject"),
        "baseline": hostile("baseline"), "wrong": "subject", "target": TARGET,
        "typed_pointers": false, "hits": 3, "instructions": 1,
        "original": {
            "origin": hostile("origin") + CONTROLS,
            "program": format!("; {}\ndefine i32 @f(i32 %a) {{\n  ret i32 %a\n}}\n", hostile("ir")),
            "input": {"args": [0x1234], "buffers": [], "globals": [], "seed": 0},
            "symptom": {
                "kind": "wrong-value", "place": hostile("place"), "expected": "0x1234",
                "actual": "0x1f34", "output": hostile("output") + CONTROLS,
            },
        },
        "triage": {
            "blame": hostile(blame), "explanation": hostile("explanation"), "shape": "ret",
            "releases": [
                {"release": 14, "at_level": "wrong", "at_o0": "right"},
                {"release": 15, "at_level": "right", "at_o0": "right"},
            ],
        },
        "evidence": {
            "versions": [hostile("version")], "command": hostile("command"), "qemu": "not-confirmed",
            "wrong": build("left", "wrong", "r1"), "reference": build("right", "right", "r2"),
        },
    })
}

fn entry(id: &str, first_seen: f64) -> Value {
    json!({
        "id": id, "kind": "wrong-value", "subject": hostile("subject"), "blame": hostile("pass"),
        "instructions": 1, "hits": 3, "dir": hostile("dir"), "first_seen": first_seen,
    })
}

fn run(id: &str, started: u64, summary: Value) -> Value {
    json!({
        "format": 1, "id": id, "started": started, "subjects": [hostile("tested") + CONTROLS],
        "target": TARGET, "finished": true, "summary": summary,
    })
}

/// Puts a finding or a run where a campaign would.
fn store(sandbox: &Sandbox, root: &str, value: &Value) {
    let id = value["id"].as_str().expect("an id");
    let (folder, name) = match value.get("summary") {
        Some(_) => (format!("{root}/runs"), id),
        None => (format!("{root}/{id}"), "finding"),
    };
    std::fs::create_dir_all(sandbox.path(&folder)).expect("a folder");
    sandbox.write(&format!("{folder}/{name}.json"), value.to_string());
}

/// Two findings, one of them found twice; an untriaged hit; a known finding; each end of a run.
fn everything() -> Sandbox {
    let sandbox = Sandbox::new();
    let mut untriaged = finding("raw", "");
    untriaged["triage"] = Value::Null;
    let mut killed = run("killed", 0, json!({"programs": 1, "unstored": 4}));
    killed["finished"] = false.into();
    let first = json!({"programs": 900, "seconds": 40.0, "findings": [entry("one", 30.0)]});
    let shard = json!({"programs": 900, "seconds": 40.0, "findings": [entry("alias", 10.0)]});
    let later = json!({"programs": 900, "seconds": 60.0, "findings": [entry("two", 20.0)]});
    for value in [
        finding("one", "pass"),
        finding("two", "other"),
        killed,
        run("first", 100, first),
        run("later", 90_000, later),
        run("empty", 0, json!({"skip_reasons": {hostile("reason"): 7}})),
        run("clean", 0, json!({"programs": 5, "known": [entry("old", 0.0)]})),
    ] {
        store(&sandbox, "a", &value);
    }
    for value in [finding("alias", "pass"), untriaged, run("shard", 100, shard)] {
        store(&sandbox, "b c", &value);
    }
    sandbox.run(&["report", "a", "b c", "--out", "a"]).expect(1);
    sandbox
}

/// The name of each test case's element, or `pass`, and its message.
fn cases(xml: &str) -> Vec<(String, String)> {
    let document = roxmltree::Document::parse(xml).expect("well-formed XML");
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let outcome = |case: roxmltree::Node<'_, '_>| {
        let child = case.first_element_child();
        let message = child.and_then(|child| child.attribute("message")).unwrap_or_default();
        (child.map_or("pass", |child| child.tag_name().name()).to_owned(), message.to_owned())
    };
    cases.map(outcome).collect()
}

fn outcomes(xml: &str) -> Vec<String> {
    cases(xml).into_iter().map(|case| case.0).collect()
}

/// The text of a Markdown file, which must have no HTML, link or emphasis of a name's making.
fn rendered(markdown: &str) -> String {
    let text = |event| match event {
        Event::Text(text) | Event::Code(text) => text.into_string(),
        Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. } | Tag::Emphasis) => {
            panic!("{event:?} in:\n{markdown}")
        }
        _ => String::new(),
    };
    Parser::new_ext(markdown, Options::ENABLE_TABLES).map(text).collect()
}

#[track_caller]
fn assert_has(text: &str, parts: impl IntoIterator<Item = impl AsRef<str>>) {
    for part in parts {
        assert!(text.contains(part.as_ref()), "no `{}` in:\n{text}", part.as_ref());
    }
}

#[test]
fn a_browser_shows_names_as_text() {
    let sandbox = everything();
    let mut chromium = Command::new("chromium");
    chromium
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"])
        .args(["--disable-background-networking", "--disable-component-update", "--dump-dom"])
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", sandbox.path("profile").display()))
        .arg(sandbox.path("a/index.html"));
    let dom = finish(&mut chromium).expect(0).stdout;
    // This is how the browser writes a text node.
    let text = |name| hostile(name).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let names = "subject baseline origin ir place output pass explanation version command left \
                 right callee dir tested reason";
    assert_has(&dom, names.split(' ').map(text));
    for markup in ["<img", "<script", "<link", "\x1b", "\u{202e}"] {
        assert!(!dom.contains(markup), "{markup:?} in:\n{dom}");
    }
    assert_has(
        &dom,
        [
            "<h1>2 findings and 3 untriaged hits</h1>",
            "<h2><span class=\"badge right\">fixed in 15</span>",
            "class=\"warning\">qemu-arm does not confirm it",
            "class=\"warning\">1 run compared nothing",
            "class=\"warning\">1 run did not finish",
            "class=\"warning\">4 more hits went unstored",
            "<dd>2,706</dd>",
            "wrong-value, 6 hits",
            "@f(0x1234)",
            "0x1<mark>f</mark>34",
            "mov r0, <mark>r2</mark>",
            "foldcheck reduce 'b c'",
        ],
    );
}

#[test]
fn the_chart_overlaps_shards_and_skips_idle_time() {
    let sandbox = everything();
    store(&sandbox, "a", &finding("late", "third"));
    sandbox.run(&["report", "a", "b c", "--out", "a"]).expect(1);
    assert_has(&sandbox.read("a/index.html"), ["Left out: 1 more"]);
    assert_has(
        &sandbox.read("a/index.html"),
        ["one after 10 s", "two after 1 min", "d=\"M0 100H10V50H60V0H100\"", "the remaining 40%"],
    );
}

#[test]
fn junit_has_a_case_for_each_outcome() {
    let xml = everything().read("a/junit.xml");
    let expected = ["failure", "failure", "failure", "skipped", "pass", "error", "skipped"];
    assert_eq!(outcomes(&xml), expected);
    assert_has(&xml, [r#"tests="7" failures="3" errors="1" skipped="2""#]);
    assert_has(&cases(&xml)[0].1, [format!("fixed in 15: {}", hostile("subject"))]);
}

#[test]
fn markdown_keeps_names_as_text() {
    let sandbox = everything();
    let summary = rendered(&sandbox.read("a/summary.md"));
    assert_has(&summary, ["subject", "pass", "reason", "tested"].map(hostile));
    assert_has(&summary, ["fixed in 15", "NOT confirmed", "1 run compared nothing", "Known"]);

    // A failure's text is the finding's bug report.
    let xml = sandbox.read("a/junit.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    let issue = rendered(failure.text().unwrap());
    let names = "subject baseline ir place output pass explanation version command callee";
    assert_has(&issue, names.split(' ').map(hostile));
    assert_has(&issue, ["Status: fixed in 15", "0x1f34", "14wrongright", "r0, r2"]);
}

#[test]
fn a_stored_crash_has_a_bug_report() {
    let sandbox = Sandbox::new();
    let script = r#"grep -q udiv "$1" && { echo '``` <b>boom' >&2; exit 1; }
                    llc-14 -filetype=obj -float-abi=hard -mattr=+neon "$1" -o "$2""#;
    let subject = sandbox.compiler("cc", script);
    sandbox.write("f.ll", "define i32 @f(i32 %a) {\n  %b = udiv i32 %a, 3\n  ret i32 %b\n}\n");
    let args = ["check", "f.ll", "--dialect", "typed", "--no-reduce", "--out", "a", "--subject"];
    sandbox.run(&[&args[..], &[&subject]].concat()).expect(1);
    let results = foldcheck::Results::read(&[sandbox.path("a")]);
    let issue = rendered(&sandbox.read(results.findings[0].folder.join("report.md")));
    assert_has(&issue, ["A crash on", "{out} fails.", "Status: untriaged", "udiv", "``` <b>boom"]);
    assert!(!issue.contains("run.sh") && !issue.contains("input:"), "{issue}");
    sandbox.run(&["report", "a", "--out", "a"]).expect(1);
}

#[test]
fn a_thousand_hits_leave_the_summary_short() {
    let sandbox = Sandbox::new();
    for index in 0..1100 {
        let mut hit = finding(&format!("hit{index}"), &index.to_string());
        if index < 1000 {
            (hit["triage"], hit["hits"]) = (Value::Null, 1.into());
        }
        store(&sandbox, "a", &hit);
    }
    sandbox.run(&["report", "a", "--out", "out"]).expect(1);
    let summary = sandbox.read("out/summary.md");
    assert!(summary.lines().count() < 60, "{summary}");
    assert_has(&summary, ["100 findings and 1,000 untriaged hits", "75 more", "reduce a\n"]);
    assert_eq!(outcomes(&sandbox.read("out/junit.xml")), ["failure"; 101]);
    assert_eq!(sandbox.read("out/index.html").matches("<article").count(), 100);
}

#[test]
fn known_findings_do_not_fail() {
    let sandbox = Sandbox::new();
    store(&sandbox, "all/new", &run("r", 0, json!({"programs": 5, "known": [entry("old", 0.0)]})));
    store(&sandbox, "all/known", &finding("old", "pass"));
    for folder in ["all/new", "all"] {
        sandbox.run(&["report", folder, "--out", "out"]).expect(0);
        assert_eq!(outcomes(&sandbox.read("out/junit.xml")), ["skipped", "pass"]);
        assert_has(&sandbox.read("out/summary.md"), ["No new findings"]);
    }
    sandbox.run(&["report", "all/known", "--out", "out"]).expect(1);
}

#[test]
fn missing_and_damaged_results_are_trouble() {
    let sandbox = Sandbox::new();
    let report = |folder| sandbox.run(&["report", folder, "--out", "out"]);
    report("tmp").assert_refused("no run and no finding");
    assert_eq!(outcomes(&sandbox.read("out/junit.xml")), ["error"]);
    report("absent").assert_refused("absent");

    let absurd = json!({"programs": u64::MAX, "seconds": -1e300, "findings": [entry("x", 1e300)]});
    for value in [finding("x", "pass"), run("r", 0, absurd.clone()), run("s", u64::MAX, absurd)] {
        store(&sandbox, "a", &value);
    }
    sandbox.write("a/runs/torn.json", "{\"format\": 1, ");
    report("a").assert_refused("a/runs/torn.json");
    for name in ["out/index.html", "out/summary.md", "out/junit.xml"] {
        assert_has(&sandbox.read(name), ["a/runs/torn.json", "fixed in 15"]);
    }
    sandbox.write("file", "");
    sandbox.run(&["report", "a", "--out", "file"]).assert_refused("error: file:");
}
