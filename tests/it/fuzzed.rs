//! The fuzzer's seeds, and each input with which it has made a parser fail.

#[path = "../fuzz/targets.rs"]
mod targets;

#[test]
fn no_kept_input_makes_its_parser_panic() {
    use targets::*;
    let parsers = [amounts, dates, form, layout, einvoice, replies, imports];
    let names = ["amounts", "dates", "form", "layout", "einvoice", "replies", "imports"];
    for (name, parser) in names.into_iter().zip(parsers) {
        let folder = format!("{}/tests/fuzz/inputs/{name}", env!("CARGO_MANIFEST_DIR"));
        for input in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            println!("{}", input.display());
            parser(&std::fs::read(input).unwrap());
        }
    }
}
