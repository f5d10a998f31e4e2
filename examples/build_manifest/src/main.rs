//! In this folder: `cargo run -- manifest > pics.json`, then `zyra wizard --manifest pics.json how big is cat.png`.

mod cli;

fn main() -> std::io::Result<()> {
    let matches = cli::command().get_matches();
    match matches.subcommand_matches("size").and_then(|size| size.get_one::<String>("FILE")) {
        Some(file) => println!("{}", std::fs::metadata(file)?.len()),
        None => print!("{}", include_str!(concat!(env!("OUT_DIR"), "/pics.json"))),
    }
    Ok(())
}
