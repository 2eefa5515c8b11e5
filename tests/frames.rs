//! LSP's framing, on the client's side. The benchmark uses it too.

use std::io::BufRead;

pub fn frame(body: &str) -> String {
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

/// The next body, unless the server has left.
pub fn read(output: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        output.read_line(&mut header).ok().filter(|&length| length > 0)?;
    }
    let mut body = vec![0; header.strip_prefix("Content-Length: ").unwrap().trim().parse().unwrap()];
    output.read_exact(&mut body).ok().map(|()| body)
}
