//! Prints a file's records in the form of `llvm-tblgen --dump-json`, without `!instanceof` and `!fields`.
//!
//! Usage: `dump_json FILE [-IFOLDER]... [-DMACRO]... [--null-backend]`

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use serde_json::{Map, Value as Json, json};
use tablegen::{Record, Records, Source, Value};

fn main() -> std::io::Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let values = |flag| arguments.iter().filter_map(move |argument| argument.strip_prefix(flag));
    let Some(path) = arguments.iter().find(|argument| !argument.starts_with('-')) else {
        eprintln!("usage: dump_json FILE [-IFOLDER]... [-DMACRO]... [--null-backend]");
        return Ok(ExitCode::FAILURE);
    };
    let load = |path: &Path| std::fs::read_to_string(path).map(|text| Source::new(path.to_string_lossy(), text));
    let defines: Vec<&str> = values("-D").collect();
    let output = tablegen::read(load(Path::new(path))?, &defines, &mut |include| {
        values("-I").chain(["."]).find_map(|folder| load(&Path::new(folder).join(include.path)).ok())
    });
    output.dumps.iter().for_each(|(location, text)| eprintln!("{location}: {text}"));
    output.errors.iter().for_each(|error| eprintln!("{error}"));
    if !arguments.iter().any(|argument| argument == "--null-backend") {
        let mut root: Map<_, _> =
            output.records.iter().map(|record| (record.name().into(), record_json(record))).collect();
        root.insert("!tablegen_json_version".into(), 1.into());
        std::io::stdout().write_all(&serde_json::to_vec(&root)?)?;
    }
    Ok(ExitCode::from(u8::from(!output.errors.is_empty())))
}

fn record_json(record: Record<'_>) -> Json {
    let location = record.location();
    let file = Path::new(&*location.file).file_name().unwrap_or_default();
    let mut object = json!({
        "!name": record.name(),
        "!anonymous": record.is_anonymous(),
        "!superclasses": record.superclasses().collect::<Vec<_>>(),
        "!locs": [format!("{}:{}", file.display(), location.line)],
    });
    for (name, value) in record.fields() {
        object[name] = value_json(record.records(), value);
    }
    object
}

fn value_json(records: &Records, value: &Value) -> Json {
    match value {
        Value::Unset => Json::Null,
        Value::Bit(_) | Value::Int(_) => value.as_int().into(),
        Value::Bits(bits) => bits.iter().map(|bit| bit.map(u8::from)).collect(),
        Value::String(_) | Value::Code(_) => value.as_str().into(),
        Value::List(items) => items.iter().map(|item| value_json(records, item)).collect(),
        Value::Record(id) => {
            let name = records.get(*id).name();
            json!({"kind": "def", "def": name, "printable": name})
        }
        Value::Dag(dag) => {
            let args: Json =
                dag.args.iter().map(|arg| json!([value_json(records, &arg.value), arg.name.as_deref()])).collect();
            let operator = value_json(records, &dag.operator);
            let mut object =
                json!({"kind": "dag", "operator": operator, "args": args, "printable": records.print(value)});
            if let Some(name) = &dag.name {
                object["name"] = (**name).into();
            }
            object
        }
    }
}
