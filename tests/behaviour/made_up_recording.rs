//! Flight recordings that no JVM would write, with names of any length.

use crate::support::*;

fn number(mut value: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value > 127 {
        bytes.push(value as u8 | 128);
        value >>= 7;
    }
    [bytes, vec![value as u8]].concat()
}

fn numbers(values: &[usize]) -> Vec<u8> {
    values.iter().copied().flat_map(number).collect()
}

fn string(text: &str) -> Vec<u8> {
    [vec![3], number(text.len()), text.into()].concat()
}

/// Its size is padded to four bytes, as the JVM does it.
fn event(kind: u8, body: &[u8]) -> Vec<u8> {
    let size = body.len() + 5;
    let head = [size | 128, size >> 7 | 128, size >> 14 | 128, size >> 21].map(|it| it as u8);
    [&head[..], &[kind], body].concat()
}

/// A type's number is its position here. A field that starts with `*` holds a key, and `[` an array.
const TYPES: [(&str, &[(&str, usize)]); 7] = [
    ("java.lang.String", &[]),
    ("jdk.types.Symbol", &[("string", 0)]),
    ("java.lang.Class", &[("*name", 1)]),
    ("jdk.types.Method", &[("*type", 2), ("*name", 1), ("*descriptor", 1)]),
    ("jdk.types.StackFrame", &[("*method", 3)]),
    ("jdk.types.StackTrace", &[("[frames", 4)]),
    ("jdk.ExecutionSample", &[("*stackTrace", 5)]),
];

fn metadata() -> Vec<u8> {
    let mut texts = Vec::new();
    let mut element = |kind: &str, attributes: &[(&str, &str)], children: usize| {
        let first = texts.len();
        texts.extend(
            [kind].into_iter().chain(attributes.iter().flat_map(|it| [it.0, it.1])).map(string),
        );
        numbers(
            &[
                vec![first, attributes.len()],
                Vec::from_iter(first + 1..texts.len()),
                vec![children],
            ]
            .concat(),
        )
    };
    let mut elements = element("root", &[], TYPES.len());
    for (id, (name, fields)) in TYPES.into_iter().enumerate() {
        elements.extend(element("class", &[("name", name), ("id", &id.to_string())], fields.len()));
        for (field, of_type) in fields {
            let form = match field.as_bytes()[0] {
                b'*' => ("constantPool", "true"),
                b'[' => ("dimension", "1"),
                _ => ("dimension", "0"),
            };
            let name = field.trim_start_matches(['*', '[']);
            elements.extend(element(
                "field",
                &[("name", name), ("class", &of_type.to_string()), form],
                0,
            ));
        }
    }
    event(0, &[vec![0; 3], number(texts.len()), texts.concat(), elements].concat())
}

/// Each method is one of `App`, and is given as the position of its name. Each stack has one sample.
fn recording(names: &[String], methods: &[usize], stacks: &[Vec<usize>]) -> Vec<u8> {
    let symbols = ["App", "()V"].into_iter().chain(names.iter().map(String::as_str));
    let pools: [(usize, Vec<Vec<u8>>); 4] = [
        (1, symbols.map(string).collect()),
        (2, vec![number(0)]),
        (3, methods.iter().map(|name| numbers(&[0, 2 + name, 1])).collect()),
        (5, stacks.iter().map(|it| [number(it.len()), numbers(it)].concat()).collect()),
    ];
    let mut constants = vec![0, 0, 0, 0, pools.len() as u8];
    for (of_type, values) in pools {
        constants.extend(numbers(&[of_type, values.len()]));
        constants.extend(
            values.iter().enumerate().flat_map(|(key, it)| [number(key), it.clone()].concat()),
        );
    }
    let samples = (0..stacks.len()).flat_map(|stack| event(6, &number(stack))).collect();
    let body = [metadata(), event(1, &constants), samples].concat();
    let sizes = [68 + body.len() as u64, 0, 68].map(u64::to_be_bytes).concat();
    [&b"FLR\0\0\x02\0\x01"[..], &sizes, &[0; 35], &[1], &body].concat()
}

#[test]
fn a_long_name_may_not_be_used_out_of_proportion_to_the_file() {
    let coverage = |recording: Vec<u8>| {
        let scratch = Scratch::new();
        let snapshot = r#"{"format_version": 1, "methods": [{"method": "App::m1()V"}]}"#;
        run(&[
            "coverage",
            &scratch.file("a.json", snapshot),
            "--jfr",
            &scratch.file("a.jfr", recording),
        ])
    };
    let names = |count| {
        Vec::from_iter(
            ["m".repeat(190_000)].into_iter().chain((1..count).map(|it| format!("m{it}"))),
        )
    };
    let many_methods_of_one_name =
        |count| recording(&names(1), &vec![0; count], &[Vec::from_iter(0..count)]);
    let one_caller_of_many = |count| {
        let stacks = Vec::from_iter((1..count).map(|top| vec![top, 0]));
        recording(&names(count), &Vec::from_iter(0..count), &stacks)
    };
    for make in [&many_methods_of_one_name as &dyn Fn(usize) -> Vec<u8>, &one_caller_of_many] {
        assert_has(&coverage(make(10)).stdout, &["sample"]);
        assert_has(&coverage(make(50_000)).stderr, &["out of all proportion"]);
    }
}
