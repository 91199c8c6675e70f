//! A TCP proxy on loopback that stands for a network. It uses threads, because tokio's timer rounds
//! up to whole milliseconds.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

/// Forwards connections until the process ends, holding bytes for `one_way` in each direction. Answers its port.
pub fn proxy(server: (String, u16), one_way: Duration) -> io::Result<u16> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let port = listener.local_addr()?.port();
    thread::spawn(move || {
        for client in listener.incoming() {
            let joined = client.and_then(|client| {
                let server = TcpStream::connect(&server)?;
                forward(client.try_clone()?, server.try_clone()?, one_way)?;
                forward(server, client, one_way)
            });
            if let Err(error) = joined {
                eprintln!("the proxy lost a connection: {error}");
            }
        }
    });
    Ok(port)
}

/// Reading goes on while earlier bytes are held, so that pipelined requests share one delay.
fn forward(mut from: TcpStream, mut to: TcpStream, delay: Duration) -> io::Result<()> {
    to.set_nodelay(true)?;
    let (sender, held) = mpsc::channel();
    thread::spawn(move || {
        let mut buffer = vec![0; 64 * 1024];
        while let Ok(count @ 1..) = from.read(&mut buffer)
            && sender.send((Instant::now() + delay, buffer[..count].to_vec())).is_ok()
        {}
    });
    thread::spawn(move || {
        let sent = held.iter().try_for_each(|(due, bytes)| {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            to.write_all(&bytes)
        });
        to.shutdown(Shutdown::Write).and(sent)
    });
    Ok(())
}
