//! Writes the JavaScript bindings. Unlike the wasm-bindgen CLI, its version follows Cargo.lock.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let (input, output) = arguments.next().zip(arguments.next()).ok_or("usage: mixwell-bindgen WASM DIR")?;
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(input)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate(output)?;
    Ok(())
}
