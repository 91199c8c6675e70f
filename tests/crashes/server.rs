//! A Postgres of this test's own, behind a proxy that can cut every connection.

use std::process::Stdio;
use std::time::Duration;

use sqlx::ConnectOptions;
use sqlx::postgres::PgConnectOptions;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines, copy, sink};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::{Child, ChildStdout, Command};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

/// How long a doomed connection still carries requests, whose answers are lost.
const DEAF: Duration = Duration::from_millis(100);

pub struct Server {
    /// Through the proxy.
    pub url: String,
    script: Child,
    answers: Lines<BufReader<ChildStdout>>,
    cuts: watch::Sender<()>,
}

impl Server {
    pub async fn start() -> Self {
        let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/crashes/server.sh"));
        let mut script = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut answers = BufReader::new(script.stdout.take().unwrap()).lines();
        let direct: PgConnectOptions =
            answers.next_line().await.unwrap().expect("Postgres starts").parse().unwrap();
        let (listener, cuts) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), watch::Sender::new(()));
        let (port, cut) = (direct.get_port(), cuts.clone());
        let url = direct.port(listener.local_addr().unwrap().port()).to_url_lossy().into();
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(carry(client, port, cut.subscribe()));
            }
        });
        Self { url, script, answers, cuts }
    }

    pub async fn crash(&mut self, in_recovery: bool) {
        let order = if in_recovery { "in recovery\n" } else { "now\n" };
        self.script.stdin.as_mut().unwrap().write_all(order.as_bytes()).await.unwrap();
        self.answers.next_line().await.unwrap().expect("Postgres comes back");
    }

    pub async fn cut_connections(&self) {
        self.cuts.send_replace(());
        sleep(DEAF).await;
    }

    pub async fn stop(mut self) {
        assert!(self.script.wait().await.unwrap().success());
    }
}

async fn carry(mut client: TcpStream, port: u16, mut cut: watch::Receiver<()>) -> std::io::Result<()> {
    let mut server = TcpStream::connect(("127.0.0.1", port)).await?;
    client.set_nodelay(true).and(server.set_nodelay(true))?;
    let ((mut requests, mut to_client), (mut answers, mut to_server)) = (client.split(), server.split());
    let back = async {
        tokio::select! {
            _ = copy(&mut answers, &mut to_client) => {}
            _ = cut.changed() => drop(timeout(DEAF, copy(&mut answers, &mut sink())).await),
        }
    };
    tokio::select! {
        sent = copy(&mut requests, &mut to_server) => sent.map(drop),
        () = back => Ok(()),
    }
}
